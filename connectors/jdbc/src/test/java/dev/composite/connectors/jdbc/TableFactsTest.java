package dev.composite.connectors.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TableFactsTest {
  @Test
  void aTablesOutlineIsTheOneThatCheckpointsHaveTheHashOf() {
    TableFacts.Relation table =
        new TableFacts.Relation(
            7, "app.t", "r", "d", "8", false, true, false, true, List.of("id"), false);
    TableFacts.CatalogColumn id = new TableFacts.CatalogColumn("id", 23, -1, false, false, "741");

    assertThat(
            new TableFacts(List.of(table), List.of(id), List.of(), Map.of()).outline(any -> true))
        .isEqualTo(
            Map.of(
                "the table app.t", "7 true false",
                "the identity of app.t", "d[id]",
                "the partitions of app.t", "",
                "the column `id` of app.t",
                    "Column[name=id, type=23, modifier=-1, mayBeLarge=false, isGenerated=false,"
                        + " revision=741]"));
  }
}
