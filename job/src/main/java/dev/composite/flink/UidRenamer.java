package dev.composite.flink;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Changes the uids of operators that are already in a graph, each of them once. */
public final class UidRenamer {
  private final Set<Transformation<?>> renamed = Collections.newSetFromMap(new IdentityHashMap<>());

  /** Renames those that have been added since the last call. */
  public void renameNew(StreamExecutionEnvironment graph, UnaryOperator<String> uid) {
    graph.getTransformations().forEach(step -> rename(step, uid));
  }

  private void rename(Transformation<?> step, UnaryOperator<String> uid) {
    if (renamed.add(step)) {
      if (step.getUid() != null) {
        step.setUid(uid.apply(step.getUid()));
      }
      step.getInputs().forEach(input -> rename(input, uid));
    }
  }
}
