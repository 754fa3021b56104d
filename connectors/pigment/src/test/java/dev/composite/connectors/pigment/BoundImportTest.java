package dev.composite.connectors.pigment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.composite.config.value.Value;
import dev.composite.servers.FakePigment;
import dev.composite.spi.WholeTableTarget;
import dev.composite.testkit.DirectDelivery;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class BoundImportTest {
  private final FakePigment pigment = new FakePigment();
  private final DirectDelivery job = new DirectDelivery();
  private final WholeTableTarget usual = target(null, null);

  @AfterEach
  void stop() {
    pigment.close();
  }

  @Test
  void afterAPushWhoseAnswerIsLostNoOtherBeginsWhileItMayRun() throws IOException {
    pigment.losesPushAnswers = true;
    assertThatThrownBy(() -> job.deliver(usual, "id,name", "1,Anna")).hasMessageContaining("504");
    pigment.losesPushAnswers = false;

    job.letPass(Duration.ofMinutes(2));
    assertThatThrownBy(() -> job.deliver(usual, "id,name", "1,Anna"))
        .hasMessageContaining("may still be running");
    assertThat(pigment.pushes).hasValue(1);

    job.letPass(Duration.ofSeconds(1));
    assertThat(job.deliver(usual, "id,name", "1,Anna")).isEmpty();
    assertThat(pigment.list).containsExactly(List.of("1", "Anna"));
  }

  @Test
  void anImportWithoutItsReportIsNotTakenForWhole() throws IOException {
    pigment.hasNoDetails = true;

    assertThat(job.deliver(usual, "id,name", "1,Anna", "2,nobody").get(WholeTableTarget.THE_IMPORT))
        .contains("does not say whether it has skipped rows");
  }

  @Test
  void betweenSemicolonsAFractionNeedsItsDecimalMark() throws IOException {
    pigment.separator = ';';
    List<List<Value>> typed = List.of(List.of(Value.of("v1.2"), Value.of(new BigDecimal("1.125"))));

    assertThatThrownBy(() -> job.deliver(target(";", null), "id,n", typed))
        .hasMessageContaining("`decimal`");
    assertThatThrownBy(() -> job.deliver(target(";", ","), "id,n", "v1.2,1.125"))
        .hasMessageContaining("`type: number`");
    assertThat(pigment.pushes).hasValue(0);

    assertThat(job.deliver(target(";", ","), "id,n", typed)).isEmpty();
    assertThat(pigment.list).containsExactly(List.of("v1.2", "1,125"));
  }

  private WholeTableTarget target(String delimiter, String decimal) {
    return DirectDelivery.plan(
        new ImportOptions(FakePigment.IMPORT, delimiter, decimal, Duration.ofMinutes(2), null),
        DirectDelivery.connection(PigmentOptions.class, pigment.connection()));
  }
}
