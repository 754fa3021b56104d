package dev.composite.config.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.ZoneId;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What reads as a time decides how stored values sort, so a change here is one of state format. */
class IsoTimesTest {
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          2024-02-29,                       2024-02-29
          2026-07-01 09:30,                 2026-07-01T07:30:00Z
          2026-07-01T09:30:15.25,           2026-07-01T07:30:15.250Z
          2026-07-01T09:30:15.123456789Z,   2026-07-01T09:30:15.123456789Z
          2026-07-01 09:30:15 -05,          2026-07-01T14:30:15Z
          2026-07-01T09:30+0530,            2026-07-01T04:00:00Z
          2026-07-01T00:30:00+14:00,        2026-06-30T10:30:00Z
          2026-02-29,
          2026-07-01T,
          2026-07-01T24:00,
          2026-07-01T09:30.5,
          2026-07-01T09:30:15.,
          2026-07-01T09:30:15.1234567891Z,
          2026-07-01T09:30+5,
          2026-07-01T09:30+19:00,
          2026-07-01 09:30 Uhr,
          """)
  void readsOnlyWhatIsADateOrATimestamp(String text, String expected) {
    Value time = IsoTimes.read(text, ZoneId.of("Europe/Oslo"));
    assertThat(time == null ? null : time.text()).isEqualTo(expected);
  }
}
