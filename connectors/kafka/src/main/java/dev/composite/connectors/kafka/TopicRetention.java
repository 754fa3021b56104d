package dev.composite.connectors.kafka;

import java.io.Serializable;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.common.config.TopicConfig;

/**
 * What the brokers remove from a topic.
 *
 * @param deletes whether old records go, even a key's latest
 * @param tombstoneMillis how long compaction leaves a tombstone; for ever, if there is none
 */
record TopicRetention(boolean deletes, long tombstoneMillis) implements Serializable {
  /** The worst is assumed of settings that a client may not see, with Kafka's default time. */
  static final TopicRetention UNKNOWN = new TopicRetention(true, Duration.ofDays(1).toMillis());

  static TopicRetention of(Map<String, String> settings) {
    String policy = settings.get(TopicConfig.CLEANUP_POLICY_CONFIG);
    if (policy == null) {
      return UNKNOWN;
    }
    String tombstones = settings.get(TopicConfig.DELETE_RETENTION_MS_CONFIG);
    long millis = tombstones == null ? UNKNOWN.tombstoneMillis : Long.parseLong(tombstones);
    return new TopicRetention(
        policy.contains(TopicConfig.CLEANUP_POLICY_DELETE),
        policy.contains(TopicConfig.CLEANUP_POLICY_COMPACT) ? millis : Long.MAX_VALUE);
  }
}
