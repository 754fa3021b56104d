package dev.composite.formula;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class FunctionHelpTest {
  @Test
  void everyFunctionHasHelp() {
    assertThat(FunctionHelp.ALL)
        .extracting(FunctionHelp::name)
        .containsExactlyInAnyOrderElementsOf(Functions.names());
  }
}
