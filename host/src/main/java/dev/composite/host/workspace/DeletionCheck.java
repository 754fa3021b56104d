package dev.composite.host.workspace;

import dev.composite.config.definition.Problem;
import dev.composite.config.workspace.DefinitionFile;
import dev.composite.config.workspace.Workspace;
import dev.composite.host.failure.Refusal;
import dev.composite.host.local.TableLocks;
import dev.composite.store.StoredComposite;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lets a composite be deleted only when it is certain that nothing else uses it, by the workspace
 * as it is now.
 *
 * @param going the files whose composites are deleted together, and so may read each other
 * @param stored all that the tenant has in the store, by id
 */
record DeletionCheck(
    Workspace workspace,
    List<DefinitionFile> going,
    Map<String, StoredComposite> stored,
    TableLocks locks) {
  private static final Logger LOG = LoggerFactory.getLogger(DeletionCheck.class);

  /** The refusal says why the composite must stay, and the mend. */
  void requireUnused(String id) {
    Optional<String> reason =
        namesake(id).or(() -> readers(id)).or(() -> brokenDefinition(id)).or(() -> unknownJob(id));
    if (reason.isPresent()) {
      String detail = reason.get() + " Nothing was deleted.";
      LOG.warn("{}: the deletion is refused. {}", id, detail);
      throw Refusal.conflict(detail);
    }
  }

  private Stream<DefinitionFile> staying() {
    return workspace.files().stream()
        .filter(file -> going.stream().noneMatch(gone -> gone.path().equals(file.path())));
  }

  private Optional<String> namesake(String id) {
    return staying()
        .filter(file -> file.id().equals(Optional.of(id)))
        .findFirst()
        .map(
            file ->
                "What is stored for %s also belongs to %s. Give each file an id of its own first."
                    .formatted(id, file.fileName()));
  }

  private Optional<String> readers(String id) {
    List<String> readers =
        staying()
            .filter(file -> file.dependencies().contains(id))
            .map(file -> file.id().map(own -> own + " in ").orElse("") + file.fileName())
            .toList();
    return readers.isEmpty()
        ? Optional.empty()
        : Optional.of(
            id + " is read by " + String.join(" and ", readers) + ". Remove that source first.");
  }

  /** Any error counts: a slip can hide a source, and a job keeps its last good definition. */
  private Optional<String> brokenDefinition(String id) {
    return staying()
        .flatMap(file -> file.problems().inLineOrder().stream())
        .filter(Problem::isError)
        .findFirst()
        .map(problem -> doubt(id, problem));
  }

  private static String doubt(String id, Problem problem) {
    return ("%s may read %s: it has an error (%s, line %s), so its sources are not certain. Mend"
            + " what `composite validate` lists, or take the file out of the workspace.")
        .formatted(problem.file().getFileName(), id, problem.code(), problem.line());
  }

  /** A table without a definition reads nothing, unless a job still keeps it. */
  private Optional<String> unknownJob(String id) {
    return stored.keySet().stream()
        .filter(other -> !other.equals(id) && !isDefinedHere(other) && locks.isHeld(other))
        .findFirst()
        .map(
            other ->
                ("The job of %s may read %s: it runs a definition that this workspace does not"
                        + " have. Stop that job, or put its definition here.")
                    .formatted(other, id));
  }

  /** A job on a cluster keeps the definition that was submitted, whatever becomes of the file. */
  private boolean isDefinedHere(String id) {
    Optional<String> submitted =
        Optional.ofNullable(stored.get(id))
            .filter(StoredComposite::onCluster)
            .map(composite -> composite.run().planFingerprint());
    return workspace.files().stream()
        .filter(file -> file.id().equals(Optional.of(id)))
        .anyMatch(
            file ->
                submitted.isEmpty()
                    || (file.plan() != null && file.plan().fingerprint().matches(submitted.get())));
  }
}
