package dev.composite.operators.state;

import dev.composite.flink.FlinkHashes;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.flink.api.common.TaskInfo;

/** How keys are spread over subtasks. */
public final class KeyGroups {
  /**
   * The job's maximum parallelism. It divides evenly in many ways, and is part of the state's
   * format.
   */
  public static final int COUNT = 120;

  private static final List<String> ONE_KEY_EACH = findOneKeyEach();

  private KeyGroups() {}

  public static int of(Object key) {
    return FlinkHashes.keyGroup(key, COUNT);
  }

  public static List<Integer> ownedBy(TaskInfo subtask) {
    return FlinkHashes.keyGroupsOf(subtask, COUNT);
  }

  /**
   * A key in each group, in the groups' order. It stands for its group in a shuffle and in Flink's
   * state.
   */
  public static List<String> oneKeyEach() {
    return ONE_KEY_EACH;
  }

  private static List<String> findOneKeyEach() {
    Map<Integer, String> keys = new TreeMap<>();
    for (int candidate = 0; keys.size() < COUNT; candidate++) {
      keys.putIfAbsent(of("#" + candidate), "#" + candidate);
    }
    return List.copyOf(keys.values());
  }
}
