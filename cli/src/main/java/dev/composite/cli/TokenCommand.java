package dev.composite.cli;

import dev.composite.cli.output.RowTable;
import dev.composite.cli.process.ExitStatus;
import dev.composite.config.value.Value;
import dev.composite.host.failure.Refusal;
import dev.composite.store.Store;
import dev.composite.store.access.Role;
import dev.composite.store.access.Tokens;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "token",
    description = "Creates, lists and revokes the tokens of the console and its API.",
    subcommands = {
      TokenCommand.Create.class,
      TokenCommand.ListTokens.class,
      TokenCommand.Revoke.class
    })
final class TokenCommand {
  private abstract static class OnTokens extends WorkspaceCommand {
    abstract void run(Tokens tokens, Invocation invocation);

    @Override
    final boolean needsADefinition() {
      return false;
    }

    @Override
    final int run(Invocation invocation) {
      invocation.home().createFolder();
      try (Store store = invocation.host().openStore()) {
        run(new Tokens(store), invocation);
      }
      return ExitStatus.DONE;
    }
  }

  @Command(name = "create", description = "Prints a new token. Only its hash is kept.")
  static final class Create extends OnTokens {
    @Parameters(
        index = "1",
        paramLabel = "NAME",
        description = "Whose it is. Decisions are recorded under this name.")
    private String name;

    @Option(
        names = "--role",
        paramLabel = "viewer|operator|editor",
        description = "Default: viewer.")
    private Role role = Role.VIEWER;

    @Override
    void run(Tokens tokens, Invocation invocation) {
      if (!name.matches("[\\p{L}\\p{N}][\\p{L}\\p{N} ._@-]{0,99}")) {
        throw Refusal.badInput(
            "A token's name is at most 100 letters, digits, spaces and any of . _ @ -");
      }
      String taken =
          "There is a token named " + name + " already. Revoke it, or choose another name.";
      String secret = tokens.create(name, role).orElseThrow(() -> Refusal.failed(taken));
      if (!invocation.json()) {
        String news = "Created %s, with the role %s. The token is not shown again.";
        invocation.terminal().say(news.formatted(name, role.label()));
      }
      invocation.print(new Created(name, role.label(), secret), () -> List.of(secret));
    }
  }

  private record Created(String name, String role, String token) {}

  private record ListedToken(String name, String role, Instant createdAt) {
    ListedToken(Tokens.Token token) {
      this(token.name(), token.role().label(), token.createdAt());
    }

    List<Value> cells() {
      String created = createdAt.truncatedTo(ChronoUnit.SECONDS).toString();
      return Stream.of(name, role, created).map(Value::of).toList();
    }
  }

  private record Revoked(String name, boolean revoked) {}

  @Command(name = "list", description = "Lists the tokens' names and roles.")
  static final class ListTokens extends OnTokens {
    @Override
    void run(Tokens tokens, Invocation invocation) {
      List<ListedToken> all = tokens.list().stream().map(ListedToken::new).toList();
      List<String> columns = List.of("name", "role", "created");
      Stream<List<Value>> rows = all.stream().map(ListedToken::cells);
      invocation.print(
          Map.of("tokens", all),
          () -> RowTable.lines(columns, rows, all.size(), OptionalLong.empty()));
    }
  }

  @Command(name = "revoke", description = "Ends a token, and the sessions that began with it.")
  static final class Revoke extends OnTokens {
    @Parameters(index = "1", paramLabel = "NAME", description = "The token's name.")
    private String name;

    @Override
    void run(Tokens tokens, Invocation invocation) {
      if (!tokens.revoke(name)) {
        throw Refusal.failed(
            "There is no token named "
                + name
                + ". `composite token list` shows those that there are.");
      }
      invocation.print(new Revoked(name, true), () -> List.of("Revoked " + name + "."));
    }
  }
}
