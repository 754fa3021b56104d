package dev.composite.config.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.composite.config.value.ValueException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RedactedExceptionTest {
  private static final String VALUE = "adasSalary";

  static Stream<Throwable> quotingFailures() {
    return Stream.of(
        catchThrowable(() -> Long.parseLong(VALUE)),
        catchThrowable(() -> LocalDate.parse(VALUE, DateTimeFormatter.ISO_DATE)),
        catchThrowable(() -> new ObjectMapper().readTree(VALUE)),
        catchThrowable(() -> Set.of((VALUE + " " + VALUE).split(" ", -1))),
        new ValueException(VALUE + " is no number"),
        new BatchUpdateException("Batch entry ('" + VALUE + "') was aborted", "08006", new int[0]),
        new SQLException("invalid input syntax: " + VALUE, "22P02"),
        new SQLException("deadlock detected\n  Where: parameter $1 = " + VALUE, "40P01"));
  }

  @ParameterizedTest
  @MethodSource("quotingFailures")
  void aTraceKeepsItsClassesAndFramesAndLosesTheValue(Throwable quoting) {
    IOException wrapper = new IOException("It failed: " + quoting.getMessage(), quoting);
    Exception failure = new IllegalStateException(wrapper);
    failure.addSuppressed(quoting);

    StringWriter trace = new StringWriter();
    RedactedException.of(failure).printStackTrace(new PrintWriter(trace));

    assertThat(quoting).hasMessageContaining(VALUE);
    assertThat(trace.toString())
        .doesNotContain(VALUE)
        .contains("It failed", quoting.getClass().getName(), "aTraceKeepsItsClasses");
    assertThat(RedactedException.reason(failure)).doesNotContain(VALUE);
  }

  @Test
  void aFailureOfTheMachineIsLeftAsItIs() {
    Exception failure = new IllegalStateException(new IOException("No space left on device"));

    assertThat(RedactedException.of(failure)).isSameAs(failure);
    assertThat(RedactedException.reason(failure)).isEqualTo("No space left on device");
  }
}
