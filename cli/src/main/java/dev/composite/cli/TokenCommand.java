package dev.composite.cli;

import dev.composite.cli.output.RowTable;
import dev.composite.cli.output.Terminal;
import dev.composite.cli.process.ExitStatus;
import dev.composite.config.value.Value;
import dev.composite.host.failure.Refusal;
import dev.composite.host.local.Home;
import dev.composite.store.Store;
import dev.composite.store.access.Role;
import dev.composite.store.access.Tokens;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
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
    abstract void run(Tokens tokens, Terminal terminal, boolean json);

    @Override
    final boolean needsADefinition() {
      return false;
    }

    @Override
    final int run(Invocation invocation) {
      Home.createFolder(invocation.home().workspace());
      try (Store store = Store.open(invocation.home().store())) {
        run(new Tokens(store), invocation.terminal(), invocation.json());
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
    void run(Tokens tokens, Terminal terminal, boolean json) {
      if (!name.matches("[\\p{L}\\p{N}][\\p{L}\\p{N} ._@-]{0,99}")) {
        throw Refusal.badInput(
            "A token's name is at most 100 letters, digits, spaces and any of . _ @ -");
      }
      String taken =
          "There is a token named " + name + " already. Revoke it, or choose another name.";
      String secret = tokens.create(name, role).orElseThrow(() -> Refusal.failed(taken));
      if (json) {
        terminal.printJson(new Created(name, role.label(), secret));
      } else {
        terminal.say(
            "Created %s, with the role %s. The token is not shown again."
                .formatted(name, role.label()));
        terminal.print(secret);
      }
    }
  }

  private record Created(String name, String role, String token) {}

  private record ListedToken(String name, String role, Instant createdAt) {
    ListedToken(Tokens.Token token) {
      this(token.name(), token.role().label(), token.createdAt());
    }
  }

  private record Revoked(String name, boolean revoked) {}

  @Command(name = "list", description = "Lists the tokens' names and roles.")
  static final class ListTokens extends OnTokens {
    @Override
    void run(Tokens tokens, Terminal terminal, boolean json) {
      List<Tokens.Token> all = tokens.list();
      if (json) {
        terminal.printJson(Map.of("tokens", all.stream().map(ListedToken::new).toList()));
      } else {
        List<List<Value>> rows = new ArrayList<>();
        for (Tokens.Token token : all) {
          String created = token.createdAt().truncatedTo(ChronoUnit.SECONDS).toString();
          rows.add(Stream.of(token.name(), token.role().label(), created).map(Value::of).toList());
        }
        List<String> columns = List.of("name", "role", "created");
        RowTable.lines(columns, rows.stream(), all.size(), OptionalLong.empty())
            .forEach(terminal::print);
      }
    }
  }

  @Command(name = "revoke", description = "Ends a token, and the sessions that began with it.")
  static final class Revoke extends OnTokens {
    @Parameters(index = "1", paramLabel = "NAME", description = "The token's name.")
    private String name;

    @Override
    void run(Tokens tokens, Terminal terminal, boolean json) {
      if (!tokens.revoke(name)) {
        throw Refusal.failed(
            "There is no token named "
                + name
                + ". `composite token list` shows those that there are.");
      }
      if (json) {
        terminal.printJson(new Revoked(name, true));
      } else {
        terminal.print("Revoked " + name + ".");
      }
    }
  }
}
