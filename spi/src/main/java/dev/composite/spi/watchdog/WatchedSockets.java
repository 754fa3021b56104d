package dev.composite.spi.watchdog;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import javax.net.SocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * A driver's {@code socketFactory}. The driver makes it from its name, so it finds its watchdog
 * through the thread that connects, or the one that started that.
 */
public final class WatchedSockets extends SocketFactory {
  private static final ThreadLocal<Watchdog> CONNECTING = new InheritableThreadLocal<>();

  private final @Nullable Watchdog watchdog = CONNECTING.get();

  static Connection open(Watchdog.Connecting opener, Watchdog watchdog) throws SQLException {
    CONNECTING.set(watchdog);
    try {
      return opener.open();
    } finally {
      CONNECTING.remove();
    }
  }

  /** The drivers use only this one, and connect the socket themselves. */
  @Override
  public Socket createSocket() {
    return watchdog == null ? new Socket() : new WatchedSocket(watchdog);
  }

  @Override
  public Socket createSocket(String host, int port) throws IOException {
    return getDefault().createSocket(host, port);
  }

  @Override
  public Socket createSocket(InetAddress host, int port) throws IOException {
    return getDefault().createSocket(host, port);
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress local, int localPort)
      throws IOException {
    return getDefault().createSocket(host, port, local, localPort);
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort)
      throws IOException {
    return getDefault().createSocket(host, port, local, localPort);
  }
}
