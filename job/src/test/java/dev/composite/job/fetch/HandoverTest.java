package dev.composite.job.fetch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class HandoverTest {
  @Test
  void firstFetchesWaitForEachOtherAndTheLastSourceGoesFirst() throws Exception {
    Handover<String> handover = new Handover<>(6);
    for (int source : List.of(1, 4, 0, 5, 2)) {
      handover.put(new ScriptedChanges(source).alone());
    }
    assertThat(handover.take()).isNull();
    assertThat(handover.available()).isNotDone();

    handover.put(new ScriptedChanges(3).alone());

    assertThat(handover.available()).isDone();
    assertThat(takeAll(handover)).containsExactly(5, 4, 3, 2, 1, 0);
    assertThat(handover.available()).isNotDone();
  }

  @Test
  void aFetcherThatIsHeldBackHasHeartbeatsAndKeepsItsOrder() throws Exception {
    Handover<String> handover = new Handover<>(1);
    List<Integer> taken = new ArrayList<>();

    for (int source = 0; source < 5; source++) {
      handover.put(new ScriptedChanges(source).alone(), () -> taken.addAll(takeAll(handover)));
    }

    assertThat(taken).containsExactly(0, 1, 2, 3);
    assertThat(takeAll(handover)).containsExactly(4);
  }

  @Test
  void closingFreesWhatWaitsAndWhatComesLaterAndEndsTheFetcher() throws Exception {
    Handover<String> handover = new Handover<>(1);
    ScriptedChanges waiting = new ScriptedChanges(0);
    ScriptedChanges late = new ScriptedChanges(0);
    handover.put(waiting.alone());

    handover.close();

    assertThatThrownBy(() -> handover.put(late.alone())).isInstanceOf(InterruptedException.class);
    assertThat(List.of(waiting, late)).allMatch(ScriptedChanges::isClosed);
  }

  private static List<Integer> takeAll(Handover<String> handover) {
    List<Integer> sources = new ArrayList<>();
    try {
      for (Fetch<String> fetch = handover.take(); fetch != null; fetch = handover.take()) {
        sources.add(fetch.lastSource());
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    return sources;
  }
}
