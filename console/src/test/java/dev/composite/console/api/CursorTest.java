package dev.composite.console.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.composite.host.failure.Refusal;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CursorTest {
  @ParameterizedTest
  @ValueSource(strings = {"1 2", "one 2 key", "1 2 k\0ey", "1 2 key\nno array"})
  void oneThatThisApiHasNotGivenIsRefused(String text) {
    assertThat(catchThrowableOfType(Refusal.class, () -> PageCursor.parse(encode(text))).reason())
        .isEqualTo(Refusal.Reason.BAD_INPUT);
  }

  @Test
  void aKeyMayHaveSpacesAndIsFollowedByTheSortedCells() {
    assertThat(PageCursor.parse(encode("3 5 [\"a b\"]\n[\"x\"]")))
        .isEqualTo(new PageCursor(3, 5, "[\"a b\"]", List.of("x")));
  }

  private static String encode(String text) {
    return Base64.getUrlEncoder().encodeToString(text.getBytes(UTF_8));
  }
}
