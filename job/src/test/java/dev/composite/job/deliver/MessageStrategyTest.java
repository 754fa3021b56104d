package dev.composite.job.deliver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.plan.Target;
import dev.composite.spi.TargetMessage;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MessageStrategyTest extends DeliveryRig {
  private final InMemoryTopic topic = new InMemoryTopic();

  @Override
  Target target() {
    return topic;
  }

  @Test
  void aTargetThatTheStoreKnowsIsNeitherReadNorSentAnythingTwice() {
    deliver("a=1", "b=1");
    restart();
    deliver("b");

    assertThat(topic.sent()).containsExactly("a:a=1", "b:b=1", "b");
    assertThat(topic.listings).isOne();
  }

  @Test
  void anotherIncarnationLosesItsGhostsAndGetsNoOldRemoval() {
    deliver("a=1", "gone=1");
    deliver("gone");
    topic.messages.clear();
    topic.incarnation = "second ";
    topic.leave("a", 1, "old");
    topic.leave("ghost", 1, "old");
    restart();
    deliver();

    assertThat(topic.sent()).containsExactly("a:old", "ghost:old", "a:a=1", "ghost");
  }

  @Test
  void aNewStoreDoesNotEmptyATarget() {
    IntStream.range(0, 30).forEach(number -> topic.leave("old" + number, 1, "old"));
    deliver("a=1");
    assertThat(topic.messages).hasSize(30);
    assertThat(errors()).singleElement().asString().contains("30 rows that this store never sent");

    topic.messages.clear();
    deliver();
    assertThat(topic.sent()).containsExactly("a:a=1");
  }

  @Test
  void lostMessagesAreSentAgainOnce() {
    deliver("a=1", "b=1");
    topic.messages.clear();
    topic.hasLostMessages = true;
    deliver();
    deliver();

    assertThat(topic.sent()).containsExactly("a:a=1", "b:b=1");
  }

  @Test
  void aRowThatOutgrowsTheFormatHasEveryRowSentInANewOneAtOnce() {
    deliver("a=1");
    deliver("b=wide");

    assertThat(topic.sent()).containsExactly("a:a=1", "a:a=1", "b:b=wide");
    assertThat(errors()).isEmpty();
  }

  @Test
  void onlyTheWrongStraysAreFollowedAndByALaterVersion() {
    deliver("right=1", "wrong=1");
    long newer = version() + 5;
    topic.stray("right", version(), "right=1");
    topic.stray("wrong", newer, "wrong=2");
    topic.stray("ghost", 1, "ghost=1");
    deliver();

    assertThat(topic.sent()).hasSize(7).endsWith("wrong:wrong=1", "ghost");
    assertThat(topic.messages.get(5).version()).isEqualTo(newer + 1);
  }

  @Test
  void aMessageKeyIsDeletedOnceNoRowHasIt() {
    topic.hasOwnKeys = true;
    topic.leave("x", 0, "old");
    topic.leave("ghost", 0, "old");
    deliver("a=x", "b=y");
    assertThat(topic.sent()).endsWith("x:a=x", "y:b=y", "ghost");

    topic.messages.clear();
    deliver("a=z", "b=x");
    topic.stray("stray", 0, "old");
    deliver("a");
    assertThat(topic.sent()).containsExactly("z:a=z", "x:b=x", "y", "stray:old", "z", "stray");
  }

  @Test
  void aRefusedDeleteIsListedUnderItsRowAndTriedAgain() {
    topic.hasOwnKeys = true;
    deliver("a=x");
    topic.refusesDeletes = true;
    deliver("a");
    assertThat(errors()).singleElement().asString().contains("NOT_DELIVERED", "it must stay");

    topic.refusesDeletes = false;
    deliverAfter(3);
    assertThat(topic.sent()).containsExactly("x:a=x", "x");
    assertThat(errors()).isEmpty();
  }

  @Test
  void verifyingGoesByEachKeysLastMessageAndSparesOthersKeys() {
    deliver("edited=1", "lost=1", "right=1");
    topic.leave("edited", version(), "edited=2");
    topic.leave("extra", 1, "extra=1");
    topic.delete(List.of("lost"));
    topic.messages.add(new TargetMessage("theirs", 0, false, "by hand", false));
    assertThat(differences())
        .containsExactly("edited CHANGED []", "lost MISSING []", "extra EXTRA []");

    mend();
    assertThat(verify().state()).isEqualTo(TargetReport.State.EQUAL);
  }
}
