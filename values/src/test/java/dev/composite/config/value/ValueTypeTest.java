package dev.composite.config.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.ZoneId;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueTypeTest {
  private static final ZoneId ZONE = ZoneId.of("America/New_York");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          number                     | 007.50                    | 7.5
          integer                    | 1e3                       | 1000
          boolean                    | YES                       | true
          date                       | 2026-01-01T03:00:00Z      | 2025-12-31
          date dd/MM/yyyy            | 01/02/2026                | 2026-02-01
          date d MMM yyyy            | 1 APRIL 2026              |
          date d MMM yyyy            | 1 APR 2026                | 2026-04-01
          date dd/MM/yyyy            | 30/02/2026                |
          timestamp                  | 1996-07-04 00:00:00.000   | 1996-07-04T04:00:00Z
          timestamp                  | 2026-01-01T10:00+0100     | 2026-01-01T09:00:00Z
          timestamp dd.MM.yyyy HH:mm | 01.02.2026 13:00          | 2026-02-01T18:00:00Z
          date dd/MM/yy              | 15/04/91                  | 1991-04-15
          date yyMMdd                | 490203                    | 2049-02-03
          date d/M/y                 | 3/2/50                    | 1950-02-03
          date d/M/y                 | 3/2/1926                  | 1926-02-03
          date dd/MM/yyyy            | ０１／０２／２０２６      | 2026-02-01
          timestamp d/M/uu[ HH:mm]   | 3/2/99 13:00              | 1999-02-03T18:00:00Z
          integer                    | 1.5                       |
          number                     | 1,5                       |
          date                       | 2026-02-30                |
          """)
  void convertsOrNamesTheValue(String declaration, String text, String expected) {
    ValueType type = ValueType.parse(declaration);
    if (expected == null) {
      assertThatThrownBy(() -> type.convert(Value.of(text), ZONE))
          .isInstanceOf(ValueException.class)
          .hasMessageContaining(text);
    } else {
      assertThat(type.convert(Value.of(text), ZONE).text()).isEqualTo(expected);
    }
  }
}
