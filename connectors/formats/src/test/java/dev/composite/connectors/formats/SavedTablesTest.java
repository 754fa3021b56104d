package dev.composite.connectors.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.composite.spi.ConnectorException;
import dev.composite.spi.FileSource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files are read as a person sees them, and data that only looks like something else stays. */
class SavedTablesTest {
  @TempDir private Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          Stock report,January 2026,Page 1~item,qty,sum~nut,4,10 | | item,qty,sum~nut,4,10 | header on line 2
          Acme,Stock,Oslo~item,qty,net~nut,4,10                  | | item,qty,net~nut,4,10 | header on line 2
          Stock,2026-01-31~item,net~nut,10                       | | item,net~nut,10       | header on line 2
          Staff,Page 1~name,city~Ann,Oslo                        | | name,city~Ann,Oslo    | header on line 2
          Acme,Oslo~item,net~nut,10                              | key: [net] | item,net~nut,10 | header on line 2
          item,Sales,~,units,net~nut,4,10                        | | item,units,net~nut,4,10 | header on line 2
          Acme,Oslo~~name,city~Ann,Oslo                          | headerRow: 3 | name,city~Ann,Oslo |
          Acme~a;b~1;2                                           | headerRow: 2, header: [x, y] | x,y~1,2 | semicolons
          item,net~nut,10~ITEM,net~bolt,21                       | | item,net~nut,10~bolt,21 | the header again on line 3
          Stock,Page 9~item,net~nut,1~Stock,Page 10~item,net~bolt,2 | | item,net~nut,1~bolt,2 | the header again on line 5
          item,net~nut,10~bolt,21~Total,31~,~                    | | item,net~nut,10~bolt,21 | a total at s.csv line 4
          item,net~nut,1~bolt,2~Grand total:,3~Printed today     | | item,net~nut,1~bolt,2~Printed today, | a total
          item;net~nut;1.000,5 €~bolt;2 €~Summe;1.002,50 €       | | item,net~nut,1.000,5 €~bolt,2 € | a total
          item,net~a,33.33~b,33.33~c,33.33~Total (EUR),100.00    | | item,net~a,33.33~b,33.33~c,33.33 | a total
          item,qty,price~nut,4,1~bolt,3,2~Total,7,1.5            | | item,qty,price~nut,4,1~bolt,3,2 | a total
          item,net~a,10~b,25~Total,35~Average,17.5               | | item,net~a,10~b,25 | a total at s.csv line 4 and 1 more
          item,rate,net~a,5%,10~b,20%,25~Total EUR,13.8%,35      | | item,rate,net~a,5%,10~b,20%,25 | a total
          id,item,net~101,a,10~102,b,25~2,Total orders,35        | | id,item,net~101,a,10~102,b,25 | a total
          item,net,by~a,10,x~b,25,y~Total,35,~Exported by,,Anna  | | item,net,by~a,10,x~b,25,y~Exported by,,Anna | a total
          name,net~Ann,10~Bo,25~Max,35                           | | name,net~Ann,10~Bo,25~Max,35 |
          id, name, city~1, Anna Berg , Oslo                     | | id,name,city~1,Anna Berg,Oslo | spaces around cells
          id,name,city~1, Anna, Oslo~2, Bo, Rome                 | | id,name,city~1,Anna,Oslo~2,Bo,Rome | spaces around cells
          id,name,n~1, " a, b",2                                 | | id,name,n~1, a, b,2   | spaces around cells
          code,n~="0042",1~"=""0107\""",2~="a"&"b",3             | | code,n~0042,1~0107,2~="a"&"b",3 | the text inside
          """)
  void aTableIsWhatAPersonSees(String text, String properties, String table, String assumed)
      throws IOException {
    TestFiles read = read("s.csv", properties, text);
    assertThat(read.table()).isEqualTo(table);
    assertThat(String.join(", ", read.assumptions))
        .matches(assumed == null ? "" : ".*" + Pattern.quote(assumed) + ".*");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
              item,net~nut,later~bolt,21~pin,5                |
              item,Jan 2026,Feb 2026~nut,n/a,tbd~bolt,21,3    |
              item,qty,net~,pcs,EUR~nut,4,10                  |
              word~a~word~b                                   |
              firm,net~Shell,10~BP,21~Eni,31                  |
              firm,net~Shell,10~Total Energies,10             |
          id,note~1, indented~2,plain                     |
              id,note~1, "so" she said                        |
              item,net~nut,10~Total,10                        | asWritten: totals
              item,net~nut,10~item,net                        | asWritten: repeated-headers
              Acme,Stock,Oslo~item,qty,net~nut,4,10           | headerRow: 1
              id,name,city~1, Anna, Oslo~2, Bo, Rome          | asWritten: spaces
              code~="0042"                                    | asWritten: formulas
              id,size~1,"big" box~2,"5~3,6"                   | asWritten: [quotes]
          """)
  void whatOnlyLooksLikeSomethingElseOrIsDeclaredStaysAsWritten(String text, String properties)
      throws IOException {
    assertThat(read("s.csv", properties, text).table()).isEqualTo(text);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
              {"object": "list", "data": [{"id": 1}, {"id": 2}], "has_more": false} |       | 1~2
              {~"shop": "x", "body": {"orders": [{"id": 1}]}, "tags": ["a"]~}  | key: [id]  | 1
              {"id": "r", "orders": [{"id": 1, "n": 2}]}                       | key: [id, n] | 1,2
              {"orders": [], "errors": [], "next": null}                       | key: [id]  | ``
              {"a": [{"id": 1}], "b": {"c": [{"id": 2}]}}~{"b": {"c": [{"id": 3}]}} | records: b.c | 2~3
              {"id": 1, "items": [{"id": 2}]}                                  | key: [id]  | 1,[{"id":2}]
              {"id": 1, "items": [{"id": 2}]}                                  |            | 1,[{"id":2}]
              {"status": "paid", "total": 3, "lines": [{"total": 3}]}         | key: [status, total] | paid,3,[{"total":3}]
          {"status": "ok", "orders": []}                                   | key: [id, status] | ``
          {"data": [{"id": 2}]}                                            | key: [data] | [{"id":2}]
              {"data": [{"id": 2}]}                                            | asWritten: wrappers | [{"id":2}]
              {"data": [{"id": 1}]}~{"data": [{"id": 2}]}                      |            | [{"id":1}]~[{"id":2}]
              {"data": [], "message": "Rate limit: 99 left", "documentation_url": "x"} | records: data | ``
              {"timestamp": 5, "status": "denied"}                             |            | 5,denied
              {"status": "denied"}                                             | key: [id, status] | denied
              {"error": "disk full", "host": "a"}                              |            | disk full,a
              {"schema": {"type": "struct", "fields": [{"field": "id"}]}, "payload": {"id": 1}} | key: [id] | 1
              {"schema": null, "payload": {"id": 1}}                           | key: [payload.id] | ,1
          """)
  void jsonIsOpenedIfItOnlyWrapsRecords(String text, String properties, String records)
      throws IOException {
    assertThat(read("s.json", properties, text).table()).isEqualTo(records);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          s.json | {"sales": [{"id": 1}], "refunds": [{"id": 2}]} | key: [id]     | could be in
          s.json | {"sales": [], "refunds": [{"id": 2}]}          |               | to one of them
          s.json | {"error": "rate limit"}                        |               | is an error reply
          s.json | {"status": 500, "message": "down"}             | key: [id, status] | is an error reply
          s.json | {"note": "moved"}                              | key: [id]     | none of the fields
          s.json | {"errors": [{"message": "x"}], "data": []}     | key: [id]     | is an error reply
          s.json | {"ok": false, "rows": []}                      | records: rows | is an error reply
          s.json | {"data": [], "message": "Invalid token"}       | records: data | is an error reply
          s.json | {"data": [], "status": "unauthorized"}         | records: data | is an error reply
          s.json | {"message": "API rate limit exceeded"}         |               | is an error reply
          s.csv  | Internal Server Error                          | header: [name, net] | one cell a line
          s.json | {"data": null}                                 | records: data | has no array
          s.json | {"data": [{"id": 1},                           | records: data | cut short
          s.tsv  | id~"5                                          |               | asWritten: [quotes]
          s.csv  | id~~1                                          | headerRow: 2  | no header on line 2
          """)
  void whatIsInDoubtIsUnreadable(String name, String text, String properties, String reason) {
    assertThatThrownBy(() -> read(name, properties, text))
        .isInstanceOf(ConnectorException.class)
        .hasMessageContaining(reason);
  }

  @Test
  void rowsThatAStrayQuoteSwallowsAreShown() throws IOException {
    assertThat(read("s.tsv", null, "size\tn~\"big\t10~x\t20~5\"\t40").assumptions)
        .singleElement()
        .asString()
        .contains("line 2", "asWritten");
  }

  @Test
  void aCodeFenceIsNoRow() throws IOException {
    assertThat(read("s.csv", null, "```csv~id,n~1,2~```").table()).isEqualTo("id,n~1,2");
  }

  @Test
  void aTotalIsToldBelowAnyNumberOfRows() throws IOException {
    assertThat(read("s.csv", null, "item,net~" + "nut,2~".repeat(1_000) + "Total,2000").lines)
        .hasSize(1_001);
  }

  private TestFiles read(String name, String properties, String text) throws IOException {
    FileSource origin =
        TestFiles.origin(
            folder,
            "columns: all\nsources: [{alias: s, file: s"
                + (properties == null ? "" : ", " + properties)
                + "}]");
    return TestFiles.read(name, text.replace('~', '\n').getBytes(UTF_8), origin);
  }
}
