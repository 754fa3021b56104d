package dev.composite.job.deliver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.composite.config.plan.Target;
import dev.composite.config.value.Schema;
import dev.composite.spi.ChangeTarget;
import dev.composite.spi.TargetRow;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ListingStrategyTest extends DeliveryRig {
  private final Inbox inbox = new Inbox();

  @Override
  Target target() {
    return inbox;
  }

  @Test
  void ghostsGoFirstAndARestartSendsNothingAgain() {
    inbox.keys.addAll(List.of("a", "ghost"));
    deliver("a=1");
    restart();
    deliver("b=1");

    assertThat(inbox.written).containsExactly("ghost", "a=1", "b=1");
  }

  @Test
  void aNewStoreDoesNotEmptyATarget() {
    IntStream.range(0, 1_500).forEach(number -> inbox.keys.add("old" + number));
    deliver("a=1");

    assertThat(inbox.written).isEmpty();
    assertThat(errors()).singleElement().asString().contains("500 rows that this store never sent");
  }

  @Test
  void removalsThatHavePassedTheGateGoOnceAndAreNotCheckedAgain() {
    List<String> keys = IntStream.range(0, 30).mapToObj(number -> "old" + number).toList();
    inbox.keys.addAll(keys);
    publish(keys.stream().map(key -> key + "=1").toArray(String[]::new));
    deliver(keys.toArray(String[]::new));

    assertThat(errors()).isEmpty();
    assertThat(inbox.written).containsExactlyInAnyOrderElementsOf(keys);
  }

  @Test
  void afterAnOutageItTakesTheNetDifference() {
    deliver("a=1");
    inbox.isDown = true;
    deliver("a=2");
    assertThat(errors())
        .singleElement()
        .asString()
        .contains("TARGET_UNREACHABLE", "the line is cut");

    inbox.isDown = false;
    deliver("a=3");
    assertThat(inbox.written).containsExactly("a=1", "a=3");
    assertThat(errors()).isEmpty();
  }

  @Test
  void itCannotBeVerifiedSoAMendSendsRowsAndRemovalsAgain() {
    deliver("a=1", "b=1");
    deliver("b");
    inbox.written.clear();
    assertThat(verify().state()).isEqualTo(TargetReport.State.UNREADABLE);

    mend();
    assertThat(inbox.written).containsExactly("b", "a=1");
  }

  @Test
  void aTaskThatHasLostItsTargetWritesNothing() {
    deliver("a=1");
    ledger().claim();

    assertThatThrownBy(() -> deliver("a=2")).isInstanceOf(CancellationException.class);
    assertThat(inbox.written).containsExactly("a=1");
  }

  private static final class Inbox implements ChangeTarget, NamedTarget, ChangeTarget.Writer {
    final List<String> keys = new ArrayList<>();
    final List<String> written = new ArrayList<>();
    boolean isDown;

    @Override
    public void check() {}

    @Override
    public Writer open(Schema columns) {
      return this;
    }

    @Override
    public Map<String, String> write(List<TargetRow> page) throws IOException {
      if (isDown) {
        throw new IOException("the line is cut");
      }
      page.forEach(row -> written.add(describe(row)));
      return Map.of();
    }

    @Override
    public Stream<String> keys() {
      return keys.stream();
    }
  }
}
