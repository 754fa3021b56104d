package dev.composite.cli;

import dev.composite.config.definition.Problem;
import dev.composite.config.value.Texts;
import dev.composite.host.sample.Validation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A definition's problems, for people and for programs. */
final class ProblemOutput {
  private ProblemOutput() {}

  /** In the form that editors and terminals link to the line. */
  static List<String> lines(List<Problem> problems) {
    List<String> lines = new ArrayList<>();
    for (Problem problem : problems) {
      String place = shorten(problem.file()) + ":" + problem.line();
      String weight = problem.code().isWarning() ? "warning" : "error";
      lines.add("%s: %s %s: %s".formatted(place, weight, problem.code(), problem.message()));
    }
    return lines;
  }

  static String verdict(Validation validation) {
    long warnings =
        validation.problems().stream().filter(problem -> problem.code().isWarning()).count();
    String name = validation.file().fileName();
    if (!validation.isValid()) {
      return name + " has " + Texts.count(validation.problems().size() - warnings, "problem") + ".";
    }
    return name
        + " is valid"
        + (warnings == 0 ? "." : ", with " + Texts.count(warnings, "warning") + ".");
  }

  private static Path shorten(Path file) {
    Path here = Path.of("").toAbsolutePath();
    return file.startsWith(here) ? here.relativize(file) : file;
  }
}
