package dev.composite.config.value;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WrittenFormsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      nullValues = "-",
      textBlock =
          """
          1,234.50      | 1234.50  | -
          1.234,50      | -        | 1234.50
          1,234         | 1234     | 1.234
          0,234         | -        | 0.234
          1234,567      | -        | 1234.567
          1.234.567     | -        | 1234567
          12,34,567.5   | 1234567.5| -
          1 234,5 €     | -        | 1234.5
          CHF 1’234.50  | 1234.50  | -
          ($1,200.00)   | -1200.00 | -
          $(5)          | -5       | -5
          -£5           | -5       | -5
          5,25-         | -        | -5.25
          12,5 %        | -        | 0.125
          1,5E+3        | -        | 1500
          """)
  void aNumberHasAReadingForEachMarkThatFits(String text, String withPoint, String withComma) {
    assertThat(WrittenNumber.of(text))
        .extracting(WrittenNumber::withPoint, WrittenNumber::withComma)
        .containsExactly(withPoint, withComma);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1,23,4",
        "1.2.3",
        "12 34",
        "--5",
        "(-5)",
        "(5",
        "$",
        ",",
        "ABC 5",
        "5 kg",
        "5²",
        "-5 DR",
        "1,234 567",
        "2026-01-31",
        "31.01.2026"
      })
  void otherTextIsNoNumber(String text) {
    assertThat(WrittenNumber.of(text)).isNull();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      nullValues = "-",
      textBlock =
          """
          01/02/2026                | 2026-02-01          | 2026-01-02
          31.1.26                   | 2026-01-31          | -
          1/31/99 12:05 AM          | -                   | 1999-01-31T00:05:00
          2026/2/1 13:05:09         | 2026-02-01T13:05:09 | 2026-02-01T13:05:09
          01-Feb-2026               | 2026-02-01          | 2026-02-01
          Sunday, February 1st, 2026| 2026-02-01          | 2026-02-01
          1 Sept. 2026, 9:00 pm     | 2026-09-01T21:00:00 | 2026-09-01T21:00:00
          """)
  void aDateHasAReadingForEachOrderThatFits(String text, String dayFirst, String monthFirst) {
    assertThat(WrittenDate.of(text))
        .extracting(WrittenDate::dayFirst, WrittenDate::monthFirst)
        .containsExactly(dayFirst, monthFirst);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "31/02/2026",
        "13/13/2026",
        "1 2 2026",
        "1.2.3",
        "1 Smarch 2026",
        "1/2/2026 25:00",
        "May June 2026"
      })
  void otherTextIsNoDate(String text) {
    assertThat(WrittenDate.of(text)).isNull();
  }
}
