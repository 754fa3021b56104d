package dev.composite.spi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Phaser;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ShardsTest {
  private static final List<Integer> PAGES = IntStream.range(0, 100).boxed().toList();

  private final Queue<Integer> handled = new ConcurrentLinkedQueue<>();

  @Test
  void allShardsWorkAtTheSameTimeAndEachPageIsHandledOnce() {
    Phaser together = new Phaser(4);

    new Shards(4)
        .forEach(
            PAGES,
            shard -> {
              together.arriveAndAwaitAdvance();
              return handled::add;
            });

    assertThat(handled).containsExactlyInAnyOrderElementsOf(PAGES);
  }

  @Test
  void onePageNeedsNoFurtherConnection() {
    new Shards(4).forEach(List.of(7), shard -> page -> handled.add(shard));

    assertThat(handled).containsExactly(0);
  }

  @Test
  void theShareOfAShardThatCannotConnectGoesToTheOthers() {
    new Shards(4).forEach(PAGES, shard -> connectUnless(shard > 0));

    assertThat(handled).containsExactlyElementsOf(PAGES);
  }

  @Test
  void aShardThatCouldNotConnectIsNotTriedAtOnceAgain() {
    Shards shards = new Shards(4);
    shards.forEach(PAGES, shard -> connectUnless(shard > 1));
    Queue<Integer> connected = new ConcurrentLinkedQueue<>();

    shards.forEach(
        PAGES,
        shard -> {
          connected.add(shard);
          return handled::add;
        });

    assertThat(connected).containsExactlyInAnyOrder(0, 1);
  }

  @Test
  void theFirstShardMustConnect() {
    assertThatThrownBy(() -> new Shards(4).forEach(PAGES, shard -> connectUnless(shard == 0)))
        .hasMessage("too many clients");
  }

  @Test
  void aFailedPageFailsTheWholeWithItsOwnException() {
    Consumer<Integer> worker =
        page -> {
          if (page == 50) {
            throw new IllegalStateException("fenced");
          }
        };

    assertThatThrownBy(() -> new Shards(4).forEach(PAGES, shard -> worker))
        .isInstanceOf(IllegalStateException.class)
        .hasMessage("fenced");
  }

  @Test
  void anInterruptReachesEveryShardAndIsNeverTakenForSuccess() {
    Thread.currentThread().interrupt();

    assertThatThrownBy(() -> new Shards(2).forEach(PAGES, shard -> this::awaitInterrupt))
        .isInstanceOf(CancellationException.class);

    assertThat(Thread.interrupted()).isTrue();
    assertThat(handled).hasSizeLessThanOrEqualTo(2);
  }

  private void awaitInterrupt(int page) {
    try {
      new CountDownLatch(1).await();
    } catch (InterruptedException expected) {
      handled.add(page);
    }
  }

  private Consumer<Integer> connectUnless(boolean refused) {
    if (refused) {
      throw new IllegalStateException("too many clients");
    }
    return handled::add;
  }
}
