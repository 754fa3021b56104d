package dev.composite.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.composite.servers.PostgresServer;
import dev.composite.servers.TestDatabase;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Snapshots of a file over HTTP and of a table in PostgreSQL. */
class ReuseIT {
  private static final long HOUR = Duration.ofHours(1).toMillis();

  private final AtomicInteger requests = new AtomicInteger();

  @TempDir private Path folder;
  private TestDatabase erp;

  @Test
  void aBuildWithinTheReuseTimeAsksNeitherServer() throws Exception {
    erp = PostgresServer.shared().newDatabase();
    erp.execute(
        "CREATE SEQUENCE reads; CREATE VIEW prices AS SELECT 1 AS id, 2.50 AS price, DATE"
            + " '2026-01-31' AS day, pg_sequence_last_value('reads') AS edition");
    TestDatabase store = PostgresServer.shared().newDatabase();
    String[] options = {"--store", store.urlWithLogin()};
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(200, 0);
            exchange
                .getResponseBody()
                .write(("id;request\n1;" + requests.incrementAndGet() + "\n").getBytes(UTF_8));
          }
        });
    server.start();
    try {
      Shell shell = Shell.serial(folder);
      String connections =
          erp.connection("erp").replace("}\n", ", reuse: 7d}\n")
              + "sheets: {url: 'http://127.0.0.1:"
              + server.getAddress().getPort()
              + "/d/', reuse: 7d}\n";
      shell.write("connections.yaml", connections);
      shell.write(
          "t.yaml",
          """
          id: t
          sources: [{alias: sheet, connection: sheets, file: 'export?format=csv'}, {alias: prices, connection: erp, table: prices}]
          join: {match: [{fields: [sheet.id, prices.id]}]}
          columns: [{name: request, from: sheet.request}, {name: edition, from: prices.edition}, {name: due, formula: prices.day + prices.price * 2}]
          """);
      call(shell, "preview", options);
      assertThat(store.rows("SELECT * FROM composite.snapshots")).isEmpty();
      assertThat(editionAfter(shell, "build", options)).isEqualTo("2,2");

      assertThat(call(shell, "build", options))
          .contains(
              "0 inserted, 0 updated",
              "export?format=csv: the snapshot of",
              "erp.prices: the snapshot of");
      assertThat(call(shell, "preview", options)).contains("the snapshot of");
      assertThat(requests).hasValue(2);
      assertThat(editionAfter(shell, "build", "--fresh", options[0], options[1])).isEqualTo("3,5");
      assertThat(editionAfter(shell, "recompute", options)).isEqualTo("4,6");

      store.execute("UPDATE composite.snapshots SET taken_at = taken_at - " + 7 * 24 * HOUR);
      assertThat(editionAfter(shell, "build", options)).isEqualTo("5,7");

      shell.write("connections.yaml", connections.replace("7d", "8d"));
      assertThat(shell.call(2, "validate").out()).contains("at most 7 days");
      shell.write("connections.yaml", connections.replace("7d", "false"));
      store.execute("UPDATE composite.snapshots SET purge_at = purge_at - " + 7 * 24 * HOUR);
      call(shell, "build", options);
      assertThat(
              store.rows(
                  "SELECT source_key FROM composite.snapshots UNION SELECT source_key FROM"
                      + " composite.snapshot_chunks"))
          .isEmpty();
    } finally {
      server.stop(0);
    }
  }

  /** The number of the request, and the database's edition, that the table has. */
  private String editionAfter(Shell shell, String command, String... options) {
    call(shell, command, options);
    String csv =
        shell.call("rows", "--format", "csv", "--store", options[options.length - 1]).out();
    return csv.lines().toList().get(1).replace(",2026-02-05", "");
  }

  /** The database has a new edition before every command. */
  private String call(Shell shell, String command, String... options) {
    erp.rows("SELECT nextval('reads')");
    Shell.Result result = shell.call(command, options);
    return result.out();
  }
}
