package dev.composite.job.poll;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.composite.spi.SourceFile;
import java.io.EOFException;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnchangedFilesTest {
  @ParameterizedTest
  @CsvSource({"true, 3", "false, 1"})
  void onlyATransientFailureIsTriedAtTheNextPoll(boolean isTransient, int expectedReads) {
    List<SourceFile> files = List.of(new SourceFile("a.csv", Instant.EPOCH, "same", null));
    UnchangedFiles broken = new UnchangedFiles();
    AtomicInteger reads = new AtomicInteger();
    Runnable read =
        () -> {
          reads.incrementAndGet();
          throw SourceFile.unreadable(
              "a.csv", isTransient ? new IOException("reset") : new EOFException());
        };

    for (int poll = 0; poll < 3; poll++) {
      assertThatThrownBy(() -> broken.attempt(files, read)).hasMessageContaining("a.csv");
    }

    assertThat(reads).hasValue(expectedReads);
  }
}
