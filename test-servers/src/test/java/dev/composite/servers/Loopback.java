package dev.composite.servers;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;

/** Where the servers listen. */
public final class Loopback {
  public static final String ADDRESS = "127.0.0.1";

  private Loopback() {}

  /** A port that nothing listens on at this moment. */
  public static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
