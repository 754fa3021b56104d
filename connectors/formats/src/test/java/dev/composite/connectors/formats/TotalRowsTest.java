package dev.composite.connectors.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.composite.spi.FileSource;
import dev.composite.spi.SourceFile;
import dev.composite.spi.files.FileRecords;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** In these tables ~ ends a line, = marks a row that is left out, and ! one that is bad. */
class TotalRowsTest {
  @TempDir private Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "area,item,net~N,a,10~N,b,21~=Total N,,31~S,a,4~S,b,7~=Total S,,11~=Grand Total,,42",
        "area,item,net~N,a,10~,b,21~=N Total,,31~S,a,4~=S Total,,4~=Grand Total,,35",
        "area,item,net~N,a,10~N,b,21~=,Subtotal,31~~S,a,-4~S,b,(7)~=,Subtotal,-11~=,Total,20",
        "net,item,area~10,a,N~21,b,N~=31,,Sous-total~4,a,S~=4,,Sous-total~=35,,Total général",
        "ort;art;wert~N;a;1.000,5 €~N;b;2 €~=Summe N;;1.002,50 €~S;a;3 €~=S Ergebnis;;3 €",
        "区,品,額~東,a,10~東,b,21~=東小計,,31~西,a,4~=西 集計,,4~=総計,,35",
        "имя,сумма~a,10~b,21~=Итого по Северу,31~c,4~=Итого по Югу,4~=Всего,35",
        "level,item,net,unit~,a,10,EUR~,b,21,EUR~=*,,31,EUR~,c,4,EUR~=*,,4,EUR~=**,,35,EUR",
        "item,net~a,10~b,21~=Total North,31~a,4~b,7~=Total South,11",
        "item,net~a,10~=North Total,10~a,4~=South Total,4~=Grand Total,14",
        "item,net~a,1~=Total,1~b,2~=Total,2~c,4~=Total,4",
        "area,item,net~N,a,10~N,b,21~=N,Total,31~S,a,4~S,b,7~=S,Total,11~=Total,,42",
        "area,item,net~N,a,10~S,a,4~S,b,7~=Total S,,11~=Total,,21",
        "item,net~a,1~~b,2~c,4~=Subtotal,6",
        "item,net,sum~a,10,~b,21,~=Subtotal,,31",
        "item,net~a,0~b,0~=Subtotal,0~c,5~=Subtotal,5",
        "day,text,doc,net~2026-01-02,a,x,10~2026-01-09,b,y,21~=2026-01-31,Total January,,31",
        "item,net~=Total,0"
      })
  void subtotalsAreLeftOut(String table) throws IOException {
    assertIsReadAsMarked(table);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "account,net~Income,~Design,5~Garden,100~Plants,~Trees,20~Turf,1~=Total Plants,21~=Total"
            + " Garden,121~=Total Income,126~Costs,~Ads,3~Car,7~Fuel,9~=Total Car,16~=Total"
            + " Costs,19",
        "who,day,net~Ash,,~,2026-01-02,10~,2026-01-03,5~=Total for Ash,,15~Total Gym,,"
            + "~,2026-01-02,7~=Total for Total Gym,,7~=TOTAL,,22",
        "a,b,c,net~X,N,i,1~X,N,j,2~=,Total,,3~X,S,i,4~=,Total,,4~=Total,,,7~Y,N,i,8~=,Total,,8"
            + "~Y,S,i,16~=,Total,,16~=Total,,,24~=Grand total,,,31",
        "item,net~=Total,35~a,10~b,25",
        "area,item,net~=Grand Total,,42~=Total N,,31~N,a,10~N,b,21~=Total S,,11~S,a,4~S,b,7",
        "item,net~=Total,42~=North Total,31~a,10~b,21~=South Total,11~a,4~b,7",
        "item,net~=Total,31~a,10~b,21~=Total,31"
      })
  void sectionsNestAndMayStandBelowTheirTotals(String table) throws IOException {
    assertIsReadAsMarked(table);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "item,year,qty,price,net~a,2026,4,2.5,10~b,2026,3,7,21~=Total,2026,7,4.43,31",
        "item,net,margin~a,10,0.2~b,21,0.5~=Total,31,0.403",
        "item,id,net~a,101,10~b,102,21~=Total,,31",
        "item,invoice,net~a,101,10~b,102,21~=Total,2,31",
        "item,net,balance~a,10,110~b,21,131~=Total,31,131",
        "item,net,growth~a,10,5%~b,21,7%~=Total,31,9%",
        "item,net~a,10.333~b,20.333~=Total,30.67",
        "item,net~a,10~b,21~=Total Revenue,31",
        "item,qty,net~a,4,10~b,3,21~=Total Widgets,7,31",
        "who,time,net~a,1:30,10~b,2:15,21~=Total,3:45,31",
        "firm,city,net~a,X,10~b,Y,21~=Total,2 customers,31",
        "firm,city,net~a,X,10~b,Y,21~=Total,n/a,31"
      })
  void aTotalMayHoldMoreThanSums(String table) throws IOException {
    assertIsReadAsMarked(table);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "item,net~a,10~b,20~!Total,95",
        "item,net~!Total,95~a,10~b,20",
        "item,net~a,5~b,10~c,20~!Total,30",
        "firm,net~Shell,10.00~BP,21.00~!Total,31.01",
        "firm,shops,net~Shell,4,10~BP,3,21~!Total,7,12",
        "firm,tax,fee,net~Shell,0,0,10~BP,0,0,21~!Total,0,0,12",
        "item,n,net~a,1,10~b,2,25~!Total,3,95",
        "item,n,net~a,4,10~b,3,25~!Total EUR,9,35",
        "area,item,net~N,a,10~N,b,21~!Total N,,95~S,a,4~S,b,7~=Total S,,11~=Total,,42",
        "area,item,city,net~N,a,x,10~N,b,y,21~!N,Total,,95",
        "item,net~a,10~b,21~=Total North,31~a,4~b,7~!Total South,95~=Total,42",
        "item,net~Income,~a,10~b,21~!Total Income,95",
        "item,net~a,1~b,2~=Total,3~a,4~b,5~!Total,8~a,6~b,7~=Total,13"
      })
  void aTotalThatDoesNotAddUpIsABadRecord(String table) throws IOException {
    assertIsReadAsMarked(table);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "firm,city,net~Ash,Oslo,10~Birch,Lyon,20~Total Plumbing,Leeds,30",
        "firm,city,net~Ash,Oslo,10~Birch,Oslo,20~Total,Oslo,30",
        "city,firm,n,net~Oslo,Ash,1,10~Lyon,Birch,2,20~Paris,Total,3,30",
        "firm,city,net~Ash,,10~Birch,Lyon,20~Total Plumbing,,30",
        "invoice,firm,city,net~I-1,Ash,Oslo,10~I-2,Birch,Lyon,20~I-3,Total Plumbing,,30",
        "firm,net~Ash,10~Birch,20~Total Plumbing,30",
        "firm,net~Total Plumbing,30~Ash,10~Birch,20",
        "firm,net~Ash,10~Birch,20~TotalEnergies,30",
        "firm,net~Ash,10~Birch,20~Total Plumbing,30~=Total,60",
        "firm,net~Total Gym,10~Ash,10~Total Wine,10",
        "firm,net~a,10~Total Gym,5~=Total North,15~c,4~d,7~=Total South,11~=Total,26",
        "id,firm,net~1,Shell,10~2,BP,21~3,Total,15",
        "firm,id,net~Shell,101,10~BP,102,21~Total,103,15",
        "Posten,Wert~Umsatz,30~Kosten,20~Ergebnis,10",
        "firm,id,net~Ash,1,10~Birch,2,20~Total Plumbing,3,30",
        "firm,street,net~Ash,1 Elm Road,10~Birch,7 Quay,20~Total,2 Quay,30",
        "firm,time,net~Shell,9:30,10~BP,9:45,21~Total,10:15,15",
        "品,区,額~a,東,10~b,西,21~4月計画,,15",
        "firm,currency,net~Shell,GBP,10~Total,EUR,15",
        "what,value~Premium,10~Fee,20~Sum insured,30",
        "what,value~Visits,10~Total Revenue,500",
        "order,type,net~A,net,10~A,tax,2~A,total,12~B,net,20~B,tax,4~B,total,24",
        "type,net~total,10~partial,5~total,7",
        "eclipse,seconds~Total,120~Annular,200~Total,130~Partial,50~Total,70",
        "area,net~North Total,31~South Total,11~=Grand Total,42",
        "name,net~Ann,10~Bo,25~=Subtotal,35~Max,4~Eve,1"
      })
  void aRowThatIsFilledInLikeTheOthersIsData(String table) throws IOException {
    assertIsReadAsMarked(table);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Report Total",
        "Monthly total",
        "Total January 2026",
        "Total payments",
        "Total incl. VAT",
        "Total all branches",
        "ΣΥΝΟΛΟ",
        "Γενικό άθροισμα",
        "Tổng cộng",
        "Ukupno",
        "المجموع",
        "4月計"
      })
  void aLabelThatIsNobodysNameNeedsNoSecondSign(String label) throws IOException {
    assertIsReadAsMarked("item,net~a,10~b,21~=" + label + ",31");
  }

  @Test
  void anyNumberOfSubtotalsIsOneAssumption() throws IOException {
    String city = "N,a,1~N,b,2~,Subtotal,3~";
    String country = city.repeat(200) + "Total,,600~";
    TestFiles read = read("area,item,net~" + country.repeat(5) + "Grand total,,3000");
    assertThat(read.lines).hasSize(2_001).allMatch(line -> line.size() == 3);
    assertThat(read.assumptions)
        .containsExactly("a total at s.csv line 4 and 1,005 more (unless `asWritten: [totals]`)");
  }

  @Test
  void dataThatMightHaveBeenATotalIsShownAsAssumed() throws IOException {
    assertThat(read("firm,net~Ash,10~Birch,20~Total Plumbing,30").assumptions)
        .containsExactly("no total at s.csv line 4 (it adds up, but is filled in like the others)");
    assertThat(read("firm,net~Ash,10~Birch,20~Total Plumbing,5").assumptions).isEmpty();
  }

  @Test
  void aFileThatIsCutAfterASubtotalIsUnreadable() {
    assertThatThrownBy(() -> read("area,item,net~N,a,10~N,b,21~Total N,,31~Sou"))
        .hasMessageContaining("cut short");
    assertThatThrownBy(() -> read("area,item,net~N,a,10~N,b,21~Subtotal,,31~S,a"))
        .hasMessageContaining("cut short");
  }

  @Test
  void onlyARowThatMayBeATotalHasItsFileReadAgain() throws IOException {
    assertThat(openings("firm,city,net~Ash,Oslo,10~Total Plumbing,Leeds,10"))
        .isEqualTo(openings("firm,city,net~Ash,Oslo,10"))
        .isEqualTo(openings("firm,city,net~Ash,Oslo,10~Total,,10") - 1);
  }

  private void assertIsReadAsMarked(String table) throws IOException {
    String[] lines = table.split("~", -1);
    List<String> expected = new ArrayList<>();
    for (int index = 0; index < lines.length; index++) {
      if (lines[index].startsWith("!")) {
        expected.add("s.csv line " + (index + 1));
      } else if (!lines[index].isEmpty() && !lines[index].startsWith("=")) {
        expected.add(lines[index].replace(';', ','));
      }
    }
    String read = read(table.replaceAll("~[=!]", "~")).table();
    assertThat(read.replaceAll(",it is labelled as a total[^~]*", ""))
        .isEqualTo(String.join("~", expected));
  }

  private int openings(String table) throws IOException {
    AtomicInteger openings = new AtomicInteger();
    SourceFile.Opener opener =
        () -> {
          openings.incrementAndGet();
          return new ByteArrayInputStream(bytes(table));
        };
    FileRecords.read(
        new SourceFile("s.csv", Instant.EPOCH, "", opener), origin().reading(), new TestFiles());
    return openings.get();
  }

  private TestFiles read(String table) throws IOException {
    return TestFiles.read("s.csv", bytes(table), origin());
  }

  private FileSource origin() throws IOException {
    return TestFiles.origin(folder, "columns: all\nsources: [{alias: s, file: s.csv}]");
  }

  private static byte[] bytes(String table) {
    return table.replace('~', '\n').getBytes(UTF_8);
  }
}
