package dev.composite.connectors.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.definition.ConnectionDefinition;
import dev.composite.config.definition.Kind;
import dev.composite.config.definition.Settings;
import dev.composite.config.plan.Target;
import dev.composite.config.value.Schema;
import dev.composite.config.value.Value;
import dev.composite.servers.TestDatabase;
import dev.composite.spi.Connectors;
import dev.composite.spi.DeliveryContext;
import dev.composite.spi.RowIndex;
import dev.composite.spi.RowVersion;
import dev.composite.spi.RowWriter;
import dev.composite.spi.TargetLayout;
import dev.composite.spi.TargetReader;
import dev.composite.spi.TargetRow;
import dev.composite.spi.TargetSession;
import dev.composite.spi.VersionChecksum;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A bound table in SQLite, driven by the spi alone. */
class TableSessionTest implements DeliveryContext {
  @TempDir Path folder;
  private TestDatabase app;
  private BoundTable table;
  private List<String> recorded = List.of();
  private List<String> stale = List.of();
  private int invalidations;
  private boolean isFenced;

  @BeforeEach
  void bind() {
    app = TestDatabase.sqlite(folder.resolve("app.db"));
    Settings settings =
        new Settings(
            new Kind(DatabaseOptions.class, "jdbc", Connectors.installed()),
            Map.of("jdbc", app.url()));
    NamedConnection connection =
        new NamedConnection(
            "app", new ConnectionDefinition(null, null, settings), folder.toString());
    Target.Mapping all = new Target.Mapping(Map.of(), 1_000);
    table = new BoundTable(connection, "t", all, false, "t_events", List.of(), Map.of(), true);
  }

  @Test
  void aNewColumnInvalidatesItAndOneThatIsLeftBehindIsStale() throws Exception {
    assertThat(table.read(layout("a"))).containsInstanceOf(TargetReader.NotCreated.class);
    try (TargetSession session = table.connect(this)) {
      session.open(layout("a"));
      session.open(layout("a"));
      assertThat(invalidations).isOne();

      session.open(layout("b"));
      assertThat(invalidations).isEqualTo(2);
      assertThat(stale).containsExactly("a");
    }
  }

  @Test
  void theIndexShowsWhatWasWrittenAndAPageThatComesTwiceRemovesOnce() throws Exception {
    try (TargetSession session = table.connect(this)) {
      RowWriter writer = session.open(layout("a")).orElseThrow();
      writer.load(List.of(row("kept", 1, "x"), row("gone", 1, "y")));
      List<TargetRow> page =
          List.of(new TargetRow("gone", 3, true, List.of()), row("kept", 2, "z"));
      writer.write(page);
      writer.write(page);
      writer.write(List.of(row("kept", 1, "of a job that was replaced")));

      RowIndex index = writer.index().orElseThrow();
      assertThat(index.newest(5))
          .containsExactly(new RowVersion("gone", 3, true), new RowVersion("kept", 2, false));
      assertThat(index.checksum()).isEqualTo(new VersionChecksum(1, 2));
      assertThat(index.differing(List.of(row("kept", 2, "z")))).isEmpty();
      assertThat(index.differing(List.of(row("kept", 2, "x")))).containsEntry("kept", List.of("a"));
      assertThat(app.rows("SELECT key FROM t_events")).containsExactly("gone");
    }
  }

  @Test
  void aWindowThatIsFencedBeforeItsCommitLeavesNothing() throws Exception {
    try (TargetSession session = table.connect(this)) {
      TableWriter writer = (TableWriter) session.open(layout("a")).orElseThrow();
      Runnable window =
          () -> {
            writer.write(List.of(row("k", 1, "x")));
            isFenced = true;
          };

      assertThatThrownBy(() -> writer.inTransaction(window))
          .isInstanceOf(CancellationException.class);
      assertThat(writer.index().orElseThrow().isEmpty()).isTrue();
    }
  }

  private static TargetLayout layout(String column) {
    Schema columns = Schema.untyped(List.of(column));
    return new TargetLayout("c", ZoneOffset.UTC, columns, List.of(), false, Stream::empty);
  }

  private static TargetRow row(String key, long version, String value) {
    return new TargetRow(key, version, false, List.of(Value.of(value)));
  }

  @Override
  public String composite() {
    return "c";
  }

  @Override
  public Clock clock() {
    return Clock.fixed(Instant.EPOCH, ZoneOffset.UTC);
  }

  @Override
  public void checkFence() {
    if (isFenced) {
      throw new CancellationException();
    }
  }

  @Override
  public String memo() {
    return "";
  }

  @Override
  public void remember(String memo) {}

  @Override
  public boolean wasDelivered() {
    return false;
  }

  @Override
  public void invalidate() {
    invalidations++;
  }

  @Override
  public Optional<List<String>> recordedColumns() {
    return Optional.of(recorded);
  }

  @Override
  public void recordColumns(List<String> written, List<String> leftBehind) {
    recorded = written;
    stale = leftBehind;
  }
}
