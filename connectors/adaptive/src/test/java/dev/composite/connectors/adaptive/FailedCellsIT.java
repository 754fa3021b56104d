package dev.composite.connectors.adaptive;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.table.ActivityCode;
import dev.composite.servers.FakeAdaptive;
import dev.composite.testkit.KitTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the job keeps from a target, seen through one that sets cells and one that replaces. */
class FailedCellsIT {
  private static final String CELLS =
      "{connection: adaptive, version: Budget, period: month, value: amount, map: {Level: level,"
          + " Account: account}}";
  private static final String SHEET =
      "{connection: adaptive, version: Budget, sheet: People, overwrite: true, map: {Level: level,"
          + " Amount: amount}}";
  private static final String FILE = "file: s.csv, key: [id]";
  private static final String WEST = "4000/WEST/01/2027";
  private static final String EAST = "4000/EAST/01/2027";

  @TempDir Path folder;
  private final FakeAdaptive adaptive = new FakeAdaptive();
  private KitTable table;

  @BeforeEach
  void open() {
    table = new KitTable(folder);
  }

  @AfterEach
  void close() throws Exception {
    try (adaptive) {
      table.close();
    }
  }

  @Test
  void aFailedSumKeepsItsCellWhileOthersFlowAndHoldsASheetBack() throws Exception {
    define(FILE, "rollup: sum, from: s.amount", CELLS + ", " + SHEET);
    build("1,WEST,10", "2,EAST,20", "3,HQ,5");
    List<List<String>> sheet = adaptive.sheet;

    assertThat(build("1,WEST,Loading...", "2,EAST,21")).contains(ActivityCode.NOT_DELIVERED);
    assertThat(adaptive.cells).isEqualTo(Map.of(WEST, "10", EAST, "21", "4000/HQ/01/2027", "0"));
    assertThat(adaptive.sheet).isEqualTo(sheet);
    assertThat(table.complaints()).contains("its `amount` has failed");

    assertThat(build("1,WEST,", "2,EAST,21")).as("mended to a true blank").isEmpty();
    assertThat(adaptive.cells).containsEntry(WEST, "0");
    assertThat(adaptive.sheet).contains(List.of("WEST", ""), List.of("EAST", "21"));
  }

  @Test
  void aDefaultOverAComputedFieldThatFailedIsNotSent() throws Exception {
    define(FILE + ", compute: {net: s.amount * 1}", "rollup: sum, from: s.net, default: 0", CELLS);
    build("1,WEST,10", "2,WEST,5", "3,EAST,20");

    assertThat(build("1,WEST,#N/A", "2,WEST,5", "3,EAST,oops"))
        .contains(ActivityCode.NOT_DELIVERED);
    assertThat(adaptive.cells).isEqualTo(Map.of(WEST, "15", EAST, "20"));
  }

  @Test
  void aFailedKeyCellLeavesEveryTotalInDoubt() throws Exception {
    define(FILE, "rollup: sum, from: s.amount", CELLS);
    build("1,WEST,10", "2,WEST,5", "3,EAST,20");

    assertThat(build("1,WEST,10", "2,#REF!,5", "3,#REF!,20"))
        .containsExactly(ActivityCode.NOT_DELIVERED);
    assertThat(adaptive.cells).isEqualTo(Map.of(WEST, "15", EAST, "20"));

    assertThat(build("1,WEST,10", "2,EAST,5", "3,EAST,20")).isEmpty();
    assertThat(adaptive.cells).isEqualTo(Map.of(WEST, "10", EAST, "25"));
  }

  @Test
  void aRecordThatAFailedCellHasCostClearsAndLowersNothing() throws Exception {
    define(FILE + ", types: {amount: number}", "rollup: sum, from: s.amount", CELLS + ", " + SHEET);
    build("1,WEST,10", "2,WEST,5", "3,EAST,20");
    List<List<String>> sheet = adaptive.sheet;

    assertThat(build("1,WEST,10", "2,WEST,#N/A", "3,EAST,20")).contains(ActivityCode.NOT_DELIVERED);
    assertThat(build("1,WEST,10", "2,WEST,5", "3,EAST,soon")).contains(ActivityCode.NOT_DELIVERED);
    assertThat(adaptive.cells).isEqualTo(Map.of(WEST, "15", EAST, "20"));
    assertThat(adaptive.sheet).isEqualTo(sheet);

    assertThat(build("1,WEST,10", "2,WEST,5")).isEmpty();
    assertThat(adaptive.cells).isEqualTo(Map.of(WEST, "15", EAST, "0"));
    assertThat(adaptive.sheet).hasSize(2);
  }

  @Test
  void aBadRecordThatTheTargetsAlreadyLackHoldsNoRemovalBack() throws Exception {
    define(FILE + ", types: {amount: number}", "rollup: sum, from: s.amount", CELLS + ", " + SHEET);
    build("1,WEST,10", "2,EAST,20", "3,HQ,5");
    build("1,WEST,10", "2,EAST,20", "3,HQ,5", "4,HQ,soon");

    assertThat(build("1,WEST,10", "3,HQ,5", "4,HQ,soon")).containsExactly(ActivityCode.BAD_RECORD);
    assertThat(adaptive.cells).containsEntry(EAST, "0");
    assertThat(adaptive.sheet).hasSize(3);

    assertThat(build("1,WEST,soon", "3,HQ,5", "4,HQ,soon")).contains(ActivityCode.NOT_DELIVERED);
    assertThat(adaptive.cells).containsEntry(WEST, "10");
    assertThat(adaptive.sheet).hasSize(3);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRecordThatAFilterCannotJudgeLowersNoTotal(boolean isOfTheSource) throws Exception {
    String where = "where: 'IN(s.level, \"WEST\", \"EAST\")'";
    define(
        FILE + (isOfTheSource ? ", " + where : ""),
        "rollup: sum, from: s.amount",
        CELLS,
        isOfTheSource ? "" : where);
    assertThat(build("1,WEST,10", "2,WEST,5", "3,HQ,20")).isEmpty();

    assertThat(build("1,WEST,10", "2,Loading...,5", "3,HQ,20"))
        .containsExactlyInAnyOrder(ActivityCode.EXPRESSION_ERROR, ActivityCode.NOT_DELIVERED);
    assertThat(adaptive.cells).isEqualTo(Map.of(WEST, "15"));
  }

  @Test
  void aCellThatFailedUpstreamIsNotSent() throws Exception {
    String upstream =
        """
        sources: [{alias: s, file: s.csv, key: [id]}]
        columns:
          - {name: level, from: s.level}
          - {name: gross, formula: s.amount * 1, hidden: true}
          - {name: amount, formula: gross, default: 0}
        """;
    define("composite: up", "rollup: sum, from: s.amount", CELLS);
    write("1,WEST,10", "2,EAST,20");
    table.buildUpstream("up", upstream);
    assertThat(table.build()).isEmpty();

    write("1,WEST,Loading...", "2,EAST,21");
    table.buildUpstream("up", upstream);
    assertThat(table.build()).containsExactly(ActivityCode.NOT_DELIVERED);
    assertThat(table.typedRows().toString()).contains("\"01/2027\",0]");
    assertThat(adaptive.cells).isEqualTo(Map.of(WEST, "10", EAST, "21"));
  }

  private void define(String source, String amount, String bound) throws Exception {
    define(source, amount, bound, "");
  }

  private void define(String source, String amount, String bound, String more) throws Exception {
    Files.writeString(folder.resolve("s.csv"), "id,level,amount\n");
    table.define(
        "adaptive: " + adaptive.connection(),
        """
        sources: [{alias: s, %s}]
        key: [level]
        columns:
          - {name: level, from: s.level}
          - {name: account, formula: '"4000"'}
          - {name: month, formula: '"01/2027"'}
          - {name: amount, %s}
        bound: [%s]
        %s
        """
            .formatted(source, amount, bound, more));
  }

  private List<ActivityCode> build(String... rows) throws Exception {
    write(rows);
    return table.build();
  }

  private void write(String... rows) throws IOException {
    Path draft = folder.resolve(".draft");
    Files.writeString(draft, "id,level,amount\n" + String.join("\n", rows) + "\n");
    Files.setLastModifiedTime(draft, FileTime.from(Instant.now().minusSeconds(60)));
    Files.move(draft, folder.resolve("s.csv"), StandardCopyOption.ATOMIC_MOVE);
  }
}
