package dev.composite.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.servers.KafkaServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** It runs the jars that ship, since the tests' broker brings libraries that those may lack. */
class OAuthLoginIT {
  @Test
  void aTokenIsTakenAsFarAsTheBroker(@TempDir Path folder) throws Exception {
    String token =
        String.join(
            ".",
            part("{\"alg\":\"RS256\"}"),
            part("{\"sub\":\"app\",\"exp\":4e9}"),
            part("signed"));
    String url = Files.writeString(folder.resolve("token"), token).toUri().toString();
    Shell shell = new Shell(folder);
    shell.write(
        "connections.yaml",
        """
        bus:
          kafka: '%s'
          properties:
            security.protocol: SASL_PLAINTEXT
            sasl.mechanism: OAUTHBEARER
            sasl.jaas.config: org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule required;
            sasl.login.callback.handler.class: org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginCallbackHandler
            sasl.oauthbearer.token.endpoint.url: '%s'
        """
            .formatted(KafkaServer.shared().loginAddress(), url));
    shell.write("t.yaml", "id: t\nsources: [{alias: s, connection: bus, topic: s}]\ncolumns: all");

    List<String> words = PackagedCommand.words();
    words.add(1, "-Dorg.apache.kafka.sasl.oauthbearer.allowed.urls=" + url);
    words.addAll(List.of("check", folder.toString()));
    Process check = new ProcessBuilder(words).redirectErrorStream(true).start();

    assertThat(new String(check.getInputStream().readAllBytes(), UTF_8))
        .contains("not enabled in the server");
  }

  private static String part(String json) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(json.getBytes(UTF_8));
  }
}
