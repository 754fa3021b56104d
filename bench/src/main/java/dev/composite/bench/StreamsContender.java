package dev.composite.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.composite.config.value.Json;
import java.io.IOException;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KTable;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.state.KeyValueStore;

/**
 * The chain as two foreign-key joins, with caches as large as the product's, flushed each window.
 */
final class StreamsContender {
  private static final long CACHE_BYTES = 512 << 20;

  private record OrderLine(long id, long sale, long quantity) {}

  private record Sale(long id, long customer) {}

  private record Customer(long id, String name) {}

  private record CustomerName(String name) {}

  private record Joined(long id, long quantity, long sale, String name) {}

  private StreamsContender() {}

  /** The arguments are the broker, a folder for state, the chain's three topics, and the output. */
  public static void main(String[] arguments) throws IOException {
    StreamsBuilder builder = new StreamsBuilder();
    // Orders meet their customers first, so that a line's update passes only one join.
    KTable<String, CustomerName> orders =
        table(builder, arguments[3], Sale.class)
            .join(
                table(builder, arguments[4], Customer.class),
                (Sale order) -> key(order.customer()),
                (order, customer) -> new CustomerName(customer.name()),
                stored(CustomerName.class));
    table(builder, arguments[2], OrderLine.class)
        .join(
            orders,
            (OrderLine line) -> key(line.sale()),
            (line, order) -> new Joined(line.id(), line.quantity(), line.sale(), order.name()),
            stored(Joined.class))
        .toStream()
        .to(arguments[5], Produced.with(Serdes.String(), json(Joined.class)));
    Properties settings = new Properties();
    settings.putAll(
        Map.of(
            StreamsConfig.APPLICATION_ID_CONFIG,
            "to-" + arguments[5],
            StreamsConfig.BOOTSTRAP_SERVERS_CONFIG,
            arguments[0],
            StreamsConfig.STATE_DIR_CONFIG,
            arguments[1],
            StreamsConfig.NUM_STREAM_THREADS_CONFIG,
            Setup.PARALLELISM,
            StreamsConfig.STATESTORE_CACHE_MAX_BYTES_CONFIG,
            CACHE_BYTES,
            StreamsConfig.COMMIT_INTERVAL_MS_CONFIG,
            Sustained.WINDOW.toMillis(),
            StreamsConfig.TOPOLOGY_OPTIMIZATION_CONFIG,
            StreamsConfig.OPTIMIZE,
            StreamsConfig.consumerPrefix(ConsumerConfig.MAX_POLL_RECORDS_CONFIG),
            5_000,
            StreamsConfig.producerPrefix(ProducerConfig.BATCH_SIZE_CONFIG),
            128 << 10));
    KafkaStreams streams = new KafkaStreams(builder.build(settings), settings);
    streams.setUncaughtExceptionHandler(
        failure -> {
          failure.printStackTrace();
          Runtime.getRuntime().halt(1);
          return StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        });
    streams.start();
    // The input ends with the benchmark, however that ends.
    System.in.readAllBytes();
    Runtime.getRuntime().halt(0);
  }

  private static <T> KTable<String, T> table(StreamsBuilder builder, String topic, Class<T> type) {
    return builder.table(topic, Consumed.with(Serdes.String(), json(type)), stored(type));
  }

  private static <T> Materialized<String, T, KeyValueStore<Bytes, byte[]>> stored(Class<T> type) {
    return Materialized.<String, T, KeyValueStore<Bytes, byte[]>>as(type.getSimpleName())
        .withKeySerde(Serdes.String())
        .withValueSerde(json(type));
  }

  private static <T> Serde<T> json(Class<T> type) {
    return Serdes.serdeFrom(
        (topic, value) -> value == null ? null : Json.write(value).getBytes(UTF_8),
        (topic, bytes) -> bytes == null ? null : Json.read(new String(bytes, UTF_8), type));
  }

  private static String key(long id) {
    return "{\"id\":" + id + "}";
  }
}
