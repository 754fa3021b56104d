package dev.composite.spi.watchdog;

import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketAddress;
import org.jspecify.annotations.Nullable;

/** A socket that tells who waits for it, and since when. Any TLS lies on top of it. */
final class WatchedSocket extends Socket {
  record Wait(Thread thread, long sinceNanos) {}

  private interface BlockingRead {
    int run() throws IOException;
  }

  private interface Write {
    void run() throws IOException;
  }

  private final Watchdog watchdog;
  private volatile @Nullable Wait waiting;

  WatchedSocket(Watchdog watchdog) {
    this.watchdog = watchdog;
  }

  @Nullable Wait waiting() {
    return waiting;
  }

  @Override
  public void connect(SocketAddress server, int timeout) throws IOException {
    watchdog.watch(this);
    try {
      awaitWrite(() -> super.connect(server, timeout));
    } catch (IOException | RuntimeException failure) {
      close();
      throw failure;
    }
  }

  @Override
  public InputStream getInputStream() throws IOException {
    return new FilterInputStream(super.getInputStream()) {
      @Override
      public int read() throws IOException {
        return awaitRead(in::read);
      }

      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        return awaitRead(() -> in.read(bytes, offset, length));
      }

      @Override
      public long skip(long count) throws IOException {
        return awaitRead(() -> (int) in.skip(Math.min(count, Integer.MAX_VALUE)));
      }
    };
  }

  @Override
  public OutputStream getOutputStream() throws IOException {
    return new FilterOutputStream(super.getOutputStream()) {
      @Override
      public void write(int one) throws IOException {
        awaitWrite(() -> out.write(one));
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        awaitWrite(() -> out.write(bytes, offset, length));
      }
    };
  }

  private void awaitWrite(Write write) throws IOException {
    awaitRead(
        () -> {
          write.run();
          return 0;
        });
  }

  private int awaitRead(BlockingRead read) throws IOException {
    waiting = new Wait(Thread.currentThread(), System.nanoTime());
    try {
      return read.run();
    } finally {
      waiting = null;
    }
  }
}
