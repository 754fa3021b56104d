package dev.composite.connectors.webhook;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.table.ActivityCode;
import dev.composite.servers.FakeChat;
import dev.composite.testkit.KitTable;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RefusedNoticesIT {
  @TempDir Path folder;

  @Test
  void aRefusalIsListedInTheReceiversWordsAndOneThatIsGoneIsLeftAlone() throws Exception {
    try (FakeChat chat = new FakeChat();
        FakeChat other = new FakeChat();
        KitTable table = new KitTable(folder)) {
      Files.writeString(folder.resolve("s.csv"), "n\n0\n");
      Path address = Files.writeString(folder.resolve("address"), chat.address() + "/hook");
      table.define(
          "chat: {webhook: '${file:address}', style: slack}",
          """
          sources: [{alias: s, file: s.csv}]
          columns: [{name: share, formula: 1 / s.n}]
          notify: [{connection: chat, when: [errors]}]
          """);
      chat.answerWith(403, "action_prohibited");
      assertThat(table.build()).contains(ActivityCode.NOT_DELIVERED);
      assertThat(table.complaints()).contains("403 action_prohibited");

      chat.answerWith(200, "{\"ok\":false,\"error\":\"not_authed\"}");
      assertThat(table.build()).contains(ActivityCode.NOT_DELIVERED);
      assertThat(table.complaints()).contains("not_authed");

      chat.answerWith(410, "channel_is_archived");
      chat.requests.set(0);
      table.build();
      table.build();
      assertThat(table.complaints()).contains("channel_is_archived", "is gone");
      assertThat(chat.requests).hasValue(1);

      Files.writeString(address, other.address() + "/hook");
      assertThat(table.build()).containsExactly(ActivityCode.EXPRESSION_ERROR);
      assertThat(other.requests).hasValue(1);
    }
  }
}
