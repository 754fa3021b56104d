package dev.composite.flink;

import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.streaming.api.graph.StreamGraphHasherV2;
import org.apache.flink.util.MathUtils;

/** The hashes by which Flink places state. Checkpoints depend on each of them. */
public final class FlinkHashes {
  private FlinkHashes() {}

  public static int keyGroup(Object key, int groups) {
    return KeyGroupRangeAssignment.assignToKeyGroup(key, groups);
  }

  /** They are consecutive, and in order. */
  public static List<Integer> keyGroupsOf(TaskInfo subtask, int groups) {
    KeyGroupRange range =
        KeyGroupRangeAssignment.computeKeyGroupRangeForOperatorIndex(
            groups, subtask.getNumberOfParallelSubtasks(), subtask.getIndexOfThisSubtask());
    return IntStream.rangeClosed(range.getStartKeyGroup(), range.getEndKeyGroup()).boxed().toList();
  }

  public static int mixBits(int hash) {
    return MathUtils.bitMix(hash);
  }

  public static String operatorId(String uid) {
    return HexFormat.of().formatHex(StreamGraphHasherV2.generateUserSpecifiedHash(uid));
  }
}
