package dev.composite.connectors.kafka;

import dev.composite.spi.flink.StreamContext;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * The enumerator's state.
 *
 * @param topicId nothing until the topic has been seen
 * @param partitions those that a reader has
 */
record TopicAssignment(String topicId, Set<Integer> partitions) {
  static final TopicAssignment NOTHING = new TopicAssignment("", Set.of());

  record AssignmentSerializer(StreamContext job)
      implements SimpleVersionedSerializer<TopicAssignment> {
    @Override
    public int getVersion() {
      return job.stateVersion();
    }

    @Override
    public byte[] serialize(TopicAssignment assignment) throws IOException {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      DataOutputStream output = new DataOutputStream(bytes);
      output.writeUTF(assignment.topicId());
      for (int partition : assignment.partitions()) {
        output.writeInt(partition);
      }
      return bytes.toByteArray();
    }

    @Override
    public TopicAssignment deserialize(int version, byte[] bytes) throws IOException {
      job.checkStateVersion(version);
      DataInputStream input = new DataInputStream(new ByteArrayInputStream(bytes));
      String topicId = input.readUTF();
      Set<Integer> partitions = new HashSet<>();
      while (input.available() > 0) {
        partitions.add(input.readInt());
      }
      return new TopicAssignment(topicId, partitions);
    }
  }
}
