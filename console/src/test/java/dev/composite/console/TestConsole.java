package dev.composite.console;

import dev.composite.console.access.SignOn;
import dev.composite.console.http.Route;
import dev.composite.host.TestHost;
import dev.composite.host.workspace.ServedWorkspace;
import dev.composite.servers.Loopback;
import dev.composite.store.Store;
import dev.composite.store.access.Role;
import dev.composite.store.access.Tokens;
import java.io.IOException;
import java.util.List;

/** A console on a free port, and a client for it. No job follows its tables. */
public final class TestConsole extends ConsoleClient implements AutoCloseable {
  private final String token = Tokens.newSecret();
  private final String address;
  private final ServedWorkspace workspace;
  private final Console console;

  public TestConsole(TestHost host, boolean ownsJobs) throws IOException {
    this(host, ownsJobs, null);
  }

  TestConsole(TestHost host, boolean ownsJobs, SignOn signOn) throws IOException {
    workspace = ServedWorkspace.open(host.host(), host.host().home().workspace(), ownsJobs);
    console = new Console(workspace, "", token, signOn);
    address = "http://" + Loopback.ADDRESS + ":" + console.start(Loopback.ADDRESS, 0);
  }

  /** Returns the secret of a new token, which has the role's name. */
  static String newToken(TestHost host, Role role) {
    try (Store store = host.openStore()) {
      return new Tokens(store).create(role.label(), role).orElseThrow();
    }
  }

  List<Route> routes() {
    return console.routes();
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
    try (workspace) {
      console.close();
    }
  }
}
