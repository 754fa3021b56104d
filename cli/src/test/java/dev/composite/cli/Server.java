package dev.composite.cli;

import dev.composite.console.ConsoleClient;
import java.nio.file.Path;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** {@code composite serve} or {@code console} on a free port, and a client for it. */
final class Server extends ConsoleClient implements AutoCloseable {
  static final Pattern LINK = Pattern.compile("(http://\\S+)/sign-in#token=(\\w+)");

  final BackgroundRun run;
  private final String address;
  private final String token;

  Server(String command, Path workspace, String... options) throws InterruptedException {
    run =
        new BackgroundRun(
            Stream.concat(
                    Stream.of(command, workspace.toString(), "--port", "0", "--parallelism", "1"),
                    Stream.of(options))
                .toList());
    run.await(() -> LINK.matcher(run.output()).find(), true);
    MatchResult link = LINK.matcher(run.output()).results().findFirst().orElseThrow();
    address = link.group(1);
    token = link.group(2);
  }

  @Override
  public String address() {
    return address;
  }

  @Override
  public String token() {
    return token;
  }

  @Override
  public void close() {
    run.close();
  }
}
