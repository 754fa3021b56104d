package dev.composite.servers;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;

/**
 * A way to a test's database that can be frozen while the server serves other tests. It is then as
 * a stopped process is: connections are taken and stay open, and nothing is read or answered.
 */
public final class Relay implements AutoCloseable {
  private interface Work {
    void run() throws IOException;
  }

  /** Holds bytes back on their way. A burst begins when its direction has had nothing to pass. */
  public interface Pace {
    void await(int bytes, boolean beginsABurst);
  }

  private final TestDatabase server;
  private final Pace pace;
  private final ServerSocket entrance = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final Semaphore connections = new Semaphore(0);
  private volatile boolean frozen;
  private volatile boolean isCut;

  public Relay(TestDatabase server) throws IOException {
    this(server, (bytes, beginsABurst) -> {});
  }

  public Relay(TestDatabase server, Pace pace) throws IOException {
    this.server = server;
    this.pace = pace;
    inBackground(this::accept);
  }

  public TestDatabase database() {
    return server.atPort(entrance.getLocalPort());
  }

  public void freeze() {
    frozen = true;
    connections.drainPermits();
  }

  /** New connections get through again. */
  public void thaw() {
    frozen = false;
  }

  /** As a server that has gone: open connections end, and new ones end at once. */
  public void cut() throws IOException {
    isCut = true;
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  public void mend() {
    isCut = false;
  }

  /** Counts from the start, or from the freeze. */
  public void awaitConnections(int count) throws InterruptedException {
    connections.acquire(count);
  }

  @Override
  public void close() throws IOException {
    entrance.close();
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  private void accept() throws IOException {
    while (!entrance.isClosed()) {
      Socket client = entrance.accept();
      sockets.add(client);
      if (isCut) {
        client.close();
      } else if (!frozen) {
        Socket onward = new Socket(InetAddress.getLoopbackAddress(), server.port());
        sockets.add(onward);
        inBackground(() -> pass(client, onward));
        inBackground(() -> pass(onward, client));
      }
      connections.release();
    }
  }

  private void pass(Socket from, Socket to) throws IOException {
    InputStream input = from.getInputStream();
    to.setTcpNoDelay(true);
    byte[] buffer = new byte[8_192];
    boolean wasIdle = true;
    for (int count = input.read(buffer); !frozen; count = input.read(buffer)) {
      if (count < 0) {
        to.shutdownOutput();
        return;
      }
      pace.await(count, wasIdle);
      to.getOutputStream().write(buffer, 0, count);
      wasIdle = input.available() == 0;
    }
  }

  private static void inBackground(Work work) {
    new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException closed) {
                // That is how each of them ends.
              }
            },
            "relay")
        .start();
  }
}
