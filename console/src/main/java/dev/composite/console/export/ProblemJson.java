package dev.composite.console.export;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.composite.config.definition.Problem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A definition's problems for programs. */
public final class ProblemJson {
  private ProblemJson() {}

  public static ObjectNode of(@Nullable String id, List<Problem> problems) {
    ObjectNode json =
        JsonNodeFactory.instance
            .objectNode()
            .put("id", id)
            .put("valid", problems.stream().allMatch(problem -> problem.code().isWarning()));
    ArrayNode errors = json.putArray("problems");
    ArrayNode warnings = json.putArray("warnings");
    for (Problem problem : problems) {
      (problem.code().isWarning() ? warnings : errors)
          .addObject()
          .put("code", problem.code().name())
          .put("file", String.valueOf(problem.file().getFileName()))
          .put("line", problem.line())
          .put("message", problem.message());
    }
    return json;
  }
}
