package dev.composite.config.definition;

import java.nio.file.Path;

/** One thing wrong with a file. The message gives the cause and the mend. */
public record Problem(Path file, int line, ProblemCode code, String message) {
  /** Otherwise it is only a warning. */
  public boolean isError() {
    return !code.isWarning();
  }
}
