package dev.composite.connectors.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.composite.spi.ConnectorException;
import dev.composite.spi.FileSource;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files whose encoding is not declared, and files that are no text. */
class EncodingsTest {
  private static final String MANY_ROWS = "0,Anna\n".repeat(30_000);

  private FileSource origin;

  @BeforeEach
  void define(@TempDir Path folder) throws IOException {
    origin = TestFiles.origin(folder, "sources: [{alias: s, file: a}]\ncolumns: all");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          windows-1252 | José García/Ángel Fernández/Martín Jiménez/Inés Muñoz/Tomás Vázquez/Málaga/Logroño/Nicolás Ibáñez
          windows-1251 | Иванов Сергей/Попова Елена/Нижний Новгород
          KOI8-R       | Иванов Сергей/Попова Елена/Нижний Новгород
          windows-1253 | Γιώργος Παπαδόπουλος/Μαρία Νικολάου/Θεσσαλονίκη/Άρτα
          windows-1255 | ירושלים/תל אביב/דוד כהן/שרה לוי/משה מזרחי/הזמנות של לקוחות
          windows-31j  | 山田太郎/株式会社サクラ/ノートパソコン/支払い済み①
          GBK          | 北京/上海有限公司/深圳市/已付款/中国银行
          Big5         | 台北市/台中有限公司/已付款/筆記型電腦/中國銀行
          EUC-KR       | 서울/김민준/인천광역시/결제 완료/주식회사
          UTF-8        | Málaga/Москва/東京/😀
          UTF-16       | Málaga/Москва/東京/😀
          UTF-16LE     | Málaga/Москва/東京/😀
          UTF-16BE     | Málaga/Москва/東京/😀
          """)
  void oneColumnAmongEnglishOnesTellsTheEncoding(String encoding, String names) {
    StringBuilder text = new StringBuilder("customer,email,status,note\n");
    for (String name : names.split("/", -1)) {
      text.append(name).append(",office@example.com,shipped,left at the front door\n");
    }
    assertReadsBack(text.toString(), encoding);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Müller GmbH/Köln/Größe L/Straße 5",
        "Société Générale/Crème brûlée/Sète/Côte d’Azur",
        "São Paulo/João/Conceição",
        "Tromsø/Åse/Jyväskylä",
        "Café",
        "£10/£20/£30",
        "$10/€20/5 €",
        "O’Brien/Acme®/a – b/20°C/5 µm"
      })
  void aFewWesternLettersOrSignsAreNoOtherAlphabet(String cells) {
    String text = "name\n" + cells.replace('/', '\n') + "\n";
    assertReadsBack(text, "windows-1252");
    assertReadsBack(text, "UTF-8");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "windows-1251", "UTF-16LE"})
  void theFirstLetterPastAsciiMayComeLate(String encoding) {
    assertReadsBack("id,name\n" + MANY_ROWS + "1,Иванов Сергей\n2,Попова Елена\n", encoding);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16", "x-UTF-16LE-BOM"})
  void aWideHeaderNeedNotBeLatin(String encoding) {
    assertReadsBack("код,имя,город\n1,Анна,Москва\n", encoding);
  }

  @Test
  void theEncodingIsShownAsAssumedUnlessItIsUtf8() {
    String text = "id,name\n1,Иванов Сергей\n2,Попова Елена\n";
    assertThat(read(text.getBytes(Charset.forName("windows-1251"))).assumptions)
        .containsExactly("Windows-1251");
    assertThat(read(text.getBytes(UTF_8)).assumptions).isEmpty();
  }

  @Test
  void utf8WithAStrayByteOfAnotherEncodingIsRefused() {
    String mixed = "id,name\n" + "1,Zo\u00C3\u00AB\n".repeat(1_000) + "2,M\u00E1laga\n";
    assertThatThrownBy(() -> read(mixed.getBytes(ISO_8859_1)))
        .isInstanceOf(ConnectorException.class)
        .hasMessageContainingAll("a.csv", "set `encoding`");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "windows-1252", "UTF-16"})
  void aNulStaysInItsCell(String encoding) {
    assertReadsBack("id,name\n1,a\0b\n2,Zoë\n", encoding);
    assertReadsBack("a,b\n1,x\0\n2,y\0\n", encoding);
    assertReadsBack("id,name\n1,a\0b\n" + MANY_ROWS + "2,Zoë\n", encoding);
    assertReadsBack("id,name,note,other\n" + "1,Zoë\0\0\0\0\0,\0,\0\n".repeat(9), encoding);
  }

  @Test
  void aBinaryFileIsRefused() {
    Random random = new Random(1);
    List<byte[]> files = new ArrayList<>(List.of(new byte[20]));
    for (String start : List.of("%PDF-1.4\n", "SQLite format 3\0", "BZh9", "")) {
      byte[] content = new byte[3_000];
      random.nextBytes(content);
      System.arraycopy(start.getBytes(UTF_8), 0, content, 0, start.length());
      files.add(content);
    }
    files.add("Obj\1\4\26avro.schema\0\2\4\6".getBytes(UTF_8));
    for (byte[] content : files) {
      assertThatThrownBy(() -> read(content))
          .isInstanceOf(ConnectorException.class)
          .hasMessageContainingAll("a.csv is not", "text");
    }
  }

  @Test
  void aFileWhoseRestWasNeverWrittenIsRefused() {
    byte[] content = ("id,name\n" + MANY_ROWS + "1,Be" + "\0".repeat(4_096)).getBytes(UTF_8);
    assertThatThrownBy(() -> read(content)).hasMessageContaining("zero bytes on line 30002");
  }

  private void assertReadsBack(String text, String encoding) {
    assertThat(read(text.getBytes(Charset.forName(encoding))).table())
        .as(encoding)
        .isEqualTo(text.substring(0, text.length() - 1).replace('\n', '~'));
  }

  private TestFiles read(byte[] content) {
    return TestFiles.read("a.csv", content, origin);
  }
}
