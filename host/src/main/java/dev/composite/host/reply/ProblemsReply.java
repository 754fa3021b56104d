package dev.composite.host.reply;

import dev.composite.config.definition.Problem;
import dev.composite.config.definition.ProblemCode;
import dev.composite.host.sample.Validation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is wrong with a definition. */
public record ProblemsReply(
    @Nullable String id, boolean valid, List<Described> problems, List<Described> warnings) {
  public record Described(ProblemCode code, String file, int line, String message) {}

  public static ProblemsReply of(Validation validation) {
    return of(validation.file().id().orElse(null), validation.problems());
  }

  public static ProblemsReply of(@Nullable String id, List<Problem> all) {
    List<Described> described = all.stream().map(ProblemsReply::describe).toList();
    List<Described> errors = described.stream().filter(one -> !one.code().isWarning()).toList();
    List<Described> warnings = described.stream().filter(one -> one.code().isWarning()).toList();
    return new ProblemsReply(id, errors.isEmpty(), errors, warnings);
  }

  private static Described describe(Problem problem) {
    String file = String.valueOf(problem.file().getFileName());
    return new Described(problem.code(), file, problem.line(), problem.message());
  }
}
