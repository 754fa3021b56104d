package dev.composite.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.composite.cli.output.RowTable;
import dev.composite.cli.output.Terminal;
import dev.composite.cli.process.CommandFailure;
import dev.composite.cli.process.ExitStatus;
import dev.composite.config.value.Value;
import dev.composite.store.Role;
import dev.composite.store.Store;
import dev.composite.store.Tokens;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.OptionalLong;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "token",
    description = "Creates, lists and revokes the tokens of the console and its API.",
    subcommands = {
      TokenCommand.Create.class,
      TokenCommand.Listing.class,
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
      invocation.home().createFolder();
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
        throw CommandFailure.usage(
            "A token's name is at most 100 letters, digits, spaces and any of . _ @ -");
      }
      String secret =
          tokens
              .create(name, role, Instant.now())
              .orElseThrow(
                  () ->
                      CommandFailure.failed(
                          "There is a token named "
                              + name
                              + " already. Revoke it, or choose another name."));
      if (json) {
        terminal.print(
            JsonNodeFactory.instance
                .objectNode()
                .put("name", name)
                .put("role", role.label())
                .put("token", secret));
      } else {
        terminal.say(
            "Created "
                + name
                + ", with the role "
                + role.label()
                + ". The token is not shown again.");
        terminal.print(secret);
      }
    }
  }

  @Command(name = "list", description = "Lists the tokens' names and roles.")
  static final class Listing extends OnTokens {
    @Override
    void run(Tokens tokens, Terminal terminal, boolean json) {
      List<Tokens.Token> all = tokens.list();
      if (json) {
        ObjectNode listing = JsonNodeFactory.instance.objectNode();
        ArrayNode items = listing.putArray("tokens");
        all.forEach(
            token ->
                items
                    .addObject()
                    .put("name", token.name())
                    .put("role", token.role().label())
                    .put("createdAt", token.createdAt().toString()));
        terminal.print(listing);
      } else {
        RowTable.lines(
                List.of("name", "role", "created"),
                all.stream()
                    .map(
                        token ->
                            List.of(
                                Value.of(token.name()),
                                Value.of(token.role().label()),
                                Value.of(
                                    token.createdAt().truncatedTo(ChronoUnit.SECONDS).toString()))),
                all.size(),
                OptionalLong.empty())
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
        throw CommandFailure.failed(
            "There is no token named "
                + name
                + ". `composite token list` shows those that there are.");
      }
      if (json) {
        terminal.print(
            JsonNodeFactory.instance.objectNode().put("name", name).put("revoked", true));
      } else {
        terminal.print("Revoked " + name + ".");
      }
    }
  }
}
