package dev.composite.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.servers.KafkaServer;
import dev.composite.servers.Loopback;
import dev.composite.servers.PostgresServer;
import dev.composite.servers.TestDatabase;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A wrong host, password, table or topic ends a build with a message that names the connection and
 * no secret.
 */
class WrongConnectionsIT {
  private static final String SECRET = "hunter2-hunter2";
  private static final String FILE = "sources: [{alias: s, file: s.csv, key: [id]}]\n";

  @TempDir private Path folder;

  static Stream<Arguments> mistakes() throws Exception {
    TestDatabase postgres = PostgresServer.shared().newDatabase();
    KafkaServer kafka = KafkaServer.shared();
    String closed = Loopback.ADDRESS + ":" + Loopback.freePort();
    String table = "sources: [{alias: s, connection: far, table: absent}]\n";
    String topic = "sources: [{alias: s, connection: far, topic: absent}]\n";
    String boundTable = FILE + "bound: [{connection: far, table: t}]\n";
    String wrongPassword =
        "far: {jdbc: '" + postgres.url() + "', user: app, password: '${file:secret}'}";
    String login =
        "far: {kafka: '"
            + kafka.loginAddress()
            + "', properties: {security.protocol: SASL_PLAINTEXT, sasl.mechanism: PLAIN,"
            + " sasl.jaas.config: 'org.apache.kafka.common.security.plain.PlainLoginModule required"
            + " username=\"app\" %s;'}}";
    return Stream.of(
        Arguments.of(wrongPassword, table, "password authentication failed"),
        Arguments.of(wrongPassword, boundTable, "password authentication failed"),
        Arguments.of(postgres.connection("far"), table, "cannot read the table `absent`"),
        Arguments.of(
            "far: {jdbc: 'jdbc:mariadb://" + closed + "/x?password=${file:secret}'}",
            boundTable,
            "cannot be opened"),
        Arguments.of(
            "far: {jdbc: 'jdbc:postgresql://"
                + Loopback.ADDRESS
                + ":port/x?password="
                + SECRET
                + "'}",
            table,
            "cannot be opened"),
        Arguments.of(
            "far: {jdbc: '" + postgres.url() + "', password: '${NO_SUCH_VARIABLE}'}",
            table,
            "NO_SUCH_VARIABLE, which is not set"),
        Arguments.of(kafka.connection("far"), topic, "has no topic `absent`"),
        Arguments.of("far: {kafka: '" + closed + "'}", topic, "gets no answer"),
        Arguments.of(
            login.formatted("password=\"${file:secret}\""),
            FILE + "bound: [{connection: far, topic: t}]\n",
            "Authentication failed"),
        Arguments.of(login.formatted(SECRET), topic, "`sasl.jaas.config` is missing or not valid"));
  }

  @ParameterizedTest(name = "{2}")
  @MethodSource("mistakes")
  void isReportedWithoutItsSecret(String connection, String definition, String cause)
      throws Exception {
    Shell shell = Shell.serial(folder);
    shell.write("secret", SECRET + "\n");
    shell.write("connections.yaml", connection);
    shell.write("s.csv", "id\n1\n");
    shell.write("t.yaml", "id: t\ncolumns: all\n" + definition);

    Shell.Result build = shell.call(1, "build", "--json");
    assertThat(build.json().at("/errors/0/message").asText()).contains("Connection `far`", cause);
    assertThat(build.out() + build.err()).doesNotContain(SECRET);
    assertThat(Files.readString(folder.resolve(".composite/store.db"), StandardCharsets.ISO_8859_1))
        .doesNotContain(SECRET);
  }

  @Test
  void aWrongPasswordForTheStoreIsNotRepeated() throws Exception {
    Shell shell = Shell.serial(folder);
    shell.write("t.yaml", "id: t\ncolumns: all\n" + FILE);
    String url =
        new TestDatabase(PostgresServer.shared().newDatabase().url(), "app", SECRET).urlWithLogin();

    Shell.Result rows = shell.call(1, "rows", "--store", url);
    assertThat(rows.err()).contains("password authentication failed").doesNotContain(SECRET);
  }
}
