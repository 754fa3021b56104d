package dev.composite.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.value.Keys;
import dev.composite.store.delivery.MessageKeys;
import dev.composite.store.delivery.NoticeQueue;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.flywaydb.core.Flyway;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NoticeQueueTest {
  private static final String TROUBLES = "{\"lasting\":[\"ERRORS\"],\"review\":0}";

  @TempDir Path folder;

  @Test
  void anUpgradeKeepsTheNoticesInOrderAndLeavesATopicOfTheSameNameAlone() {
    Path file = folder.resolve("store.db");
    String url = "jdbc:sqlite:" + file;
    Flyway.configure()
        .dataSource(url, null, null)
        .locations(Migrations.SHARED)
        .placeholders(Map.of("clustered", "WITHOUT ROWID"))
        .target("18")
        .load()
        .migrate();
    NoticeQueue.Post first = new NoticeQueue.Post("msg_" + new UUID(2, 2), "{\"text\":\"a é\"}");
    NoticeQueue.Post second = new NoticeQueue.Post("msg_" + new UUID(1, 1), "x".repeat(5_000));
    Jdbi.create(url)
        .useHandle(
            handle -> {
              handle.execute(
                  "INSERT INTO composites (table_id, tenant, id, file_name, lineage)"
                      + " VALUES (1, 'default', 't', 't.yaml', 'run')");
              handle.execute(
                  "INSERT INTO targets (table_id, target, standing) VALUES"
                      + " (1, 'chat.notices', 'FOLLOWING'), (1, 'bus.notices', 'FOLLOWING')");
              addKey(handle, "chat.notices", "seen", TROUBLES);
              addKey(
                  handle, "chat.notices", second.id() + " " + second.body(), "0000000000000000010");
              addKey(
                  handle, "chat.notices", first.id() + " " + first.body(), "0000000000000000009");
              addKey(handle, "bus.notices", "seen", "[1]");
            });

    try (Store store = Store.open(StoreAddress.ofFile(file, "default", Clock.systemUTC()))) {
      JobScope job = new JobScope(store, "t", "run");
      NoticeQueue chat = new NoticeQueue(job, "chat.notices");
      assertThat(chat.troubles()).contains(TROUBLES);
      assertThat(chat.waiting()).containsExactly(first, second);
      assertThat(new MessageKeys(job, "chat.notices").all()).isEmpty();
      assertThat(new NoticeQueue(job, "bus.notices").troubles()).isEmpty();
      assertThat(new MessageKeys(job, "bus.notices").all()).isEqualTo(Map.of("seen", "[1]"));

      NoticeQueue.Post third = new NoticeQueue.Post("msg_3", "later");
      chat.remove(first);
      chat.append(List.of(third), "{}");
      assertThat(chat.waiting()).containsExactly(second, third);
    }
  }

  private static void addKey(Handle handle, String target, String key, String owner) {
    String sql = "INSERT INTO message_keys VALUES (1, ?, ?, ?, ?)";
    handle.execute(sql, target, Keys.published(key), key, owner);
  }
}
