package dev.composite.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.composite.store.activity.ActivityReader;
import dev.composite.store.delivery.TargetLedger;
import dev.composite.store.publish.Publisher;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class TargetLedgerTest extends PublishingJob {
  @Test
  void aTargetsLagIsTheAgeOfTheOldestVersionThatItLacks() {
    store.catalog().startJob("t", "t.yaml", "plan", "first", List.of("app.t"));
    TargetLedger ledger = new TargetLedger(new JobScope(store, "t", "first"), "app.t");
    publisher = new Publisher(store, "t", "first");
    List<Long> versions = new ArrayList<>();
    for (int minute = 1; minute <= 3; minute++) {
      elapsed = Duration.ofMinutes(minute);
      put("row", "{\"x\":" + minute + "}");
      commit(minute);
      versions.add(publisher.version());
    }
    elapsed = Duration.ofMinutes(10);
    ActivityReader later = new ActivityReader(store);
    Supplier<Long> lag = () -> later.read("t").targets().get(0).lag().toMinutes();

    assertThat(lag.get()).isEqualTo(9);
    ledger.record(new TargetLedger.DeliveryProgress("", versions.get(1), versions.get(1)));
    assertThat(lag.get()).isEqualTo(7);
    ledger.record(new TargetLedger.DeliveryProgress("", versions.get(2), versions.get(2)));
    assertThat(lag.get()).isZero();
    elapsed = elapsed.minusMinutes(2);
    ledger.record(new TargetLedger.DeliveryProgress("", 0, 0));
    elapsed = elapsed.plusMinutes(2);
    assertThat(lag.get()).as("once every row is to be sent again").isEqualTo(2);
  }

  @Test
  void aTaskThatHasBeenReplacedWithinItsJobIsFencedOffItsTarget() {
    store.catalog().startJob("t", "t.yaml", "plan", "first", List.of("app.t"));
    TargetLedger ledger = new TargetLedger(new JobScope(store, "t", "first"), "app.t");
    long earlier = ledger.claim();
    long later = ledger.claim();

    ledger.checkClaim(later);
    assertThatThrownBy(() -> ledger.checkClaim(earlier)).isInstanceOf(CancellationException.class);
  }
}
