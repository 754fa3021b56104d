package dev.composite.connectors.sheets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.composite.config.value.Value;
import dev.composite.servers.FakeSheets;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.WholeTableTarget;
import dev.composite.testkit.DirectDelivery;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class BoundTabTest {
  private final FakeSheets google = new FakeSheets();
  private final DirectDelivery job = new DirectDelivery();

  @AfterEach
  void stop() {
    google.close();
  }

  @Test
  void emptyColumnsMakeWayUnderTheCapOfAllGridsAndATableThatCannotFitIsRefused()
      throws IOException {
    google.tab("Out");
    google.tab("Theirs").rows = 383_500; // With 26 columns, this leaves 29,000 cells.
    assertThat(job.deliver(tab(false), "id,n", rows(1_500, ""))).isEmpty();
    assertThat(google.tab("Out").cells).hasSize(1_501);

    google.tab("Theirs").rows = 384_480;
    assertThatThrownBy(() -> job.deliver(tab(false), "id,n", rows(2_000, "")))
        .isInstanceOf(ConnectorException.class)
        .hasMessageContainingAll("needs 4,002 cells", "leave 3,520");
    assertThat(google.tab("Out").cells).hasSize(1_501);
  }

  @Test
  void aTableThatIsTooLargeForOneRequestStillReplacesTheTabAtOnce() throws IOException {
    google.tab("Out").cells = Collections.nCopies(70, List.of("old", "old", "old"));
    String longId = "é".repeat(20_000);

    assertThat(job.deliver(tab(true), "id,n", rows(60, longId))).isEmpty();
    assertThat(google.tab("Out").cells)
        .hasSize(61)
        .contains(List.of("0" + longId, 1), List.of("59" + longId, 1));
    assertThat(google.tab("Out").writes).isEqualTo(1);
    assertThat(google.titles()).containsExactly("Out");
  }

  @Test
  void whatAPersonHasWrittenIsKept() throws IOException {
    job.deliver(tab(false), "id,n", rows(1, ""));
    List<List<Object>> edited = List.of(List.of("id", "n"), List.of("0", 1, "ask Finance"));
    google.tab("Out").cells = edited;

    assertThatThrownBy(() -> job.deliver(tab(false), "id,n", rows(2, "")))
        .isInstanceOf(ConnectorException.class)
        .hasMessageContaining("overwrite: true");
    assertThat(google.tab("Out").cells).isEqualTo(edited);
  }

  private WholeTableTarget tab(boolean overwrite) {
    return DirectDelivery.plan(
        new BoundTabOptions(FakeSheets.ID, "Out", overwrite, null),
        DirectDelivery.connection(GoogleOptions.class, google.connection()));
  }

  private static List<List<Value>> rows(int count, String afterId) {
    return IntStream.range(0, count)
        .mapToObj(id -> List.of(Value.of(id + afterId), Value.of(1)))
        .toList();
  }
}
