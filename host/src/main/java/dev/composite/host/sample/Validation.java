package dev.composite.host.sample;

import dev.composite.config.definition.Problem;
import dev.composite.config.definition.ProblemCode;
import dev.composite.config.workspace.DefinitionFile;
import dev.composite.config.workspace.Workspace;
import java.util.ArrayList;
import java.util.List;

/**
 * All that is wrong with one definition: its own problems, its connections', and fields that its
 * sources lack.
 */
public record Validation(DefinitionFile file, List<Problem> problems) {

  public static List<Validation> of(List<DefinitionFile> files, Workspace workspace) {
    return files.stream().map(file -> of(file, workspace)).toList();
  }

  public static Validation of(DefinitionFile file, Workspace workspace) {
    if (file.plan() != null) {
      new FieldCheck(workspace).check(file);
    }
    List<Problem> problems = new ArrayList<>(workspace.connectionProblems());
    problems.addAll(file.problems().inLineOrder());
    return new Validation(file, problems);
  }

  /** For the log, since a problem's message can quote a value. */
  public List<ProblemCode> codes() {
    return problems.stream().map(Problem::code).distinct().toList();
  }

  public boolean isValid() {
    return problems.stream().noneMatch(Problem::isError);
  }
}
