package dev.composite.connectors.kafka;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TransactionalIdAuthorizationException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends each page in a transaction, under an id that every job of one composite and topic shares.
 * Once a job has claimed the id, the brokers refuse what any earlier one still sends.
 *
 * <p>A cluster may deny the id, or have too few brokers to keep transactions. Its topics are
 * written all the same, and {@link TopicPositions} finds what an earlier job has still sent.
 */
final class FencedProducer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(FencedProducer.class);

  private final Producer<byte[], byte[]> producer;
  private final boolean transactional;

  private FencedProducer(Properties settings) {
    producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    transactional = settings.containsKey(ProducerConfig.TRANSACTIONAL_ID_CONFIG);
  }

  /** A cluster that keeps no transactions shows only as silence, so the supplier is asked then. */
  static FencedProducer open(Properties settings, String id, BooleanSupplier keepsNoTransactions) {
    settings.setProperty(ProducerConfig.TRANSACTIONAL_ID_CONFIG, id);
    FencedProducer fenced = new FencedProducer(settings);
    try {
      fenced.producer.initTransactions();
      return fenced;
    } catch (KafkaException failure) {
      fenced.close();
      boolean isDenied = Broker.isCausedBy(failure, TransactionalIdAuthorizationException.class);
      if (!isDenied
          && !(failure instanceof TimeoutException && keepsNoTransactions.getAsBoolean())) {
        throw failure;
      }
      LOG.warn(
          "The transactional id {} cannot be had ({}), so the brokers cannot keep out a job that"
              + " was replaced",
          id,
          failure.getClass().getSimpleName());
      settings.remove(ProducerConfig.TRANSACTIONAL_ID_CONFIG);
      return new FencedProducer(settings);
    }
  }

  boolean isTransactional() {
    return transactional;
  }

  /**
   * Makes all the records durable, or returns why the topic cannot take one of them. It cannot say
   * which, since Kafka fails the others of its transaction with the same exception.
   */
  Optional<Throwable> send(
      List<ProducerRecord<byte[], byte[]>> records, Consumer<RecordMetadata> onceDurable)
      throws InterruptedException {
    if (transactional) {
      producer.beginTransaction();
    }
    List<RecordMetadata> taken = new ArrayList<>();
    List<Throwable> failures = failuresOf(records, taken);
    Optional<Throwable> refusal =
        failures.stream()
            .filter(
                failure ->
                    failure instanceof RecordTooLargeException
                        || failure instanceof InvalidRecordException)
            .findFirst();
    if (refusal.isEmpty() && !failures.isEmpty()) {
      throw new KafkaException(failures.get(0));
    }
    if (transactional && refusal.isEmpty()) {
      producer.commitTransaction();
    } else if (transactional) {
      producer.abortTransaction();
    }
    if (refusal.isEmpty()) {
      taken.forEach(onceDurable);
    }
    return refusal;
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }

  private List<Throwable> failuresOf(
      List<ProducerRecord<byte[], byte[]>> records, List<RecordMetadata> taken)
      throws InterruptedException {
    List<Future<RecordMetadata>> answers = new ArrayList<>();
    List<Throwable> failures = new ArrayList<>();
    try {
      for (ProducerRecord<byte[], byte[]> record : records) {
        Future<RecordMetadata> answer = producer.send(record);
        answers.add(answer);
        // Or every further record would wait out its own timeout.
        if (answer.isDone() && hasFailed(answer)) {
          break;
        }
      }
    } catch (KafkaException failure) {
      failures.add(failure);
    }
    producer.flush();
    for (Future<RecordMetadata> answer : answers) {
      try {
        taken.add(answer.get());
      } catch (ExecutionException failed) {
        failures.add(requireNonNullElse(failed.getCause(), failed));
      }
    }
    return failures;
  }

  private static boolean hasFailed(Future<RecordMetadata> answer) throws InterruptedException {
    try {
      answer.get();
      return false;
    } catch (ExecutionException failed) {
      return true;
    }
  }
}
