package dev.composite.job.cluster;

import static java.util.Objects.requireNonNull;

import dev.composite.config.plan.Plan;
import dev.composite.config.workspace.DefinitionFile;
import dev.composite.job.CompositeJob;
import java.util.List;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * The jar's main class, for {@code flink run} and for application mode. It opens neither the store
 * nor any connection.
 */
public final class ClusterJob {
  private ClusterJob() {}

  public static void main(String[] words) throws Exception {
    JobArguments arguments = JobArguments.parse(List.of(words), System.getenv("COMPOSITE_STORE"));
    DefinitionFile file = SubmittedDefinition.load(arguments.definition());
    Plan plan = requireNonNull(file.plan());

    StreamExecutionEnvironment environment = StreamExecutionEnvironment.getExecutionEnvironment();
    environment.configure(ClusterSettings.complete(environment.getConfiguration(), plan));
    environment
        .getConfiguration()
        .getOptional(StateRecoveryOptions.SAVEPOINT_PATH)
        .ifPresent(savepoint -> Savepoints.check(savepoint, plan));

    CompositeJob.submitted(plan, file.fileName(), arguments.store()).addTo(environment);
    environment.execute();
  }
}
