package dev.composite.connectors.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.api.connector.source.ReaderInfo;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.junit.jupiter.api.Test;

class TopicEnumeratorTest {
  private final List<String> sent = new ArrayList<>();
  private final TopicEnumerator enumerator =
      new TopicEnumerator("orders", "orders", twoReaders(), new TopicAssignment("", Set.of()));

  @Test
  void aReaderThatIsEndingIsSentNothingAfterItsAnswer() {
    enumerator.handleSourceEvent(1, new ReaderEnding());
    enumerator.handleSourceEvent(0, TopicMetadata.failed("The broker is down."));

    assertThat(sent).containsExactly("ReaderEnding to 1", "TopicMetadata to 0");
  }

  @Test
  void aReaderThatStartsAgainHearsOfTheTopicAgain() {
    enumerator.handleSourceEvent(1, new ReaderEnding());
    enumerator.addReader(1);
    enumerator.handleSourceEvent(0, TopicMetadata.failed("The broker is down."));

    assertThat(sent).contains("TopicMetadata to 1");
  }

  @SuppressWarnings("unchecked")
  private SplitEnumeratorContext<KafkaPartitionSplit> twoReaders() {
    InvocationHandler flink =
        (proxy, method, arguments) -> {
          if (method.getName().equals("sendEventToSourceReader")) {
            sent.add(arguments[1].getClass().getSimpleName() + " to " + arguments[0]);
            return null;
          }
          return Map.of(0, new ReaderInfo(0, "a"), 1, new ReaderInfo(1, "b"));
        };
    return (SplitEnumeratorContext<KafkaPartitionSplit>)
        Proxy.newProxyInstance(
            getClass().getClassLoader(), new Class<?>[] {SplitEnumeratorContext.class}, flink);
  }
}
