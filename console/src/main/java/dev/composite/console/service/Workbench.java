package dev.composite.console.service;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.plan.Plan;
import dev.composite.config.plan.Target;
import dev.composite.config.table.SourceSample;
import dev.composite.config.table.Survey;
import dev.composite.config.workspace.DefinitionFile;
import dev.composite.config.workspace.Workspace;
import dev.composite.console.edit.DataFiles;
import dev.composite.console.http.Refusal;
import dev.composite.spi.Connectors;
import dev.composite.store.activity.Jobs;
import dev.composite.store.preview.Explanation;
import dev.composite.store.preview.Preview;
import dev.composite.store.preview.UnmatchedKey;
import java.util.List;
import java.util.Optional;

/**
 * What the console asks of its host, which has Flink and the connectors. Each method may throw a
 * {@link Refusal}.
 */
public interface Workbench extends DataFiles.Lister, Jobs {
  Connectors connectors();

  /** Adds warnings of fields that a valid definition reads and that its sources lack. */
  void checkFields(DefinitionFile file, Workspace workspace);

  /** With a count of its rows, from a first one on. */
  SourceSample sample(Plan plan, int first, int count);

  /**
   * What a source could read, such as a database's tables, or else the choices for one property of
   * such a subject. Empty if its connector cannot tell.
   */
  Optional<List<String>> contentsOf(NamedConnection connection, String subject, String property);

  Preview preview(Plan plan) throws Exception;

  /** Of a valid definition. Values that cannot be a key are a {@link ValueException}. */
  Explanation explain(DefinitionFile file, Workspace workspace, List<String> values)
      throws Exception;

  /** Where a key comes from that a source of a valid definition lacks. */
  UnmatchedKey explainUnmatched(DefinitionFile file, Workspace workspace, String source, String key)
      throws Exception;

  /** Of the one source of each plan. Those that cannot be read are left out. */
  Survey survey(List<Plan> sources);

  /** Whether binding it would leave rows of its own beside ours. False if it cannot be asked. */
  boolean hasRowsOfItsOwn(Target target);

  /** Starts a rebuild, and does not wait for it. */
  void recompute(DefinitionFile file) throws Exception;

  /**
   * Removes what is stored for a composite whose definition has just gone, once its job has
   * stopped.
   */
  void forget(String id) throws Exception;
}
