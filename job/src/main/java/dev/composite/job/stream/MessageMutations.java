package dev.composite.job.stream;

import dev.composite.spi.flink.StreamEvent.KeyedMessage;
import java.util.List;

/** Works out what each message of a stream does. */
sealed interface MessageMutations permits RowMutations, DebeziumMutations {
  List<Mutation> of(KeyedMessage message);
}
