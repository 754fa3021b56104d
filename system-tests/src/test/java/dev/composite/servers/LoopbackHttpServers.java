package dev.composite.servers;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsServer;
import com.sun.net.httpserver.spi.HttpServerProvider;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/**
 * Keeps Flink's Prometheus reporter on 127.0.0.1. The reporter has no setting for that, and would
 * listen on every interface.
 */
public final class LoopbackHttpServers extends HttpServerProvider {
  private final HttpServerProvider usual;

  public LoopbackHttpServers() throws ReflectiveOperationException {
    usual =
        Class.forName("sun.net.httpserver.DefaultHttpServerProvider")
            .asSubclass(HttpServerProvider.class)
            .getConstructor()
            .newInstance();
  }

  @Override
  public HttpServer createHttpServer(InetSocketAddress address, int backlog) throws IOException {
    return usual.createHttpServer(
        new InetSocketAddress(InetAddress.getLoopbackAddress(), address.getPort()), backlog);
  }

  @Override
  public HttpsServer createHttpsServer(InetSocketAddress address, int backlog) {
    throw new UnsupportedOperationException("The reporter serves plain HTTP");
  }
}
