package dev.composite.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.zip.Deflater;
import java.util.zip.DeflaterInputStream;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Deflates the long cells of a store in a file. A wide row is mostly its columns' names, and
 * SQLite, unlike PostgreSQL, compresses nothing by itself.
 */
public final class LongTexts {
  /** From about here on, SQLite gives a row an overflow page of its own. */
  private static final int LONG_CHARACTERS = 1_000;

  private LongTexts() {}

  /** Reads a column whose text may have been deflated. */
  public static @Nullable String read(ResultSet row, int column) throws SQLException {
    Object stored = row.getObject(column);
    return stored instanceof byte[] deflated ? inflate(deflated) : (String) stored;
  }

  static String inflate(byte[] deflated) throws SQLException {
    try (InputStream text = new InflaterInputStream(new ByteArrayInputStream(deflated))) {
      return new String(text.readAllBytes(), UTF_8);
    } catch (IOException damaged) {
      throw new SQLException("a row is damaged", damaged);
    }
  }

  /** A short text as it is, and a long one as bytes. */
  static Object deflate(String text) {
    if (text.length() < LONG_CHARACTERS) {
      return text;
    }
    Deflater fastest = new Deflater(Deflater.BEST_SPEED);
    try (InputStream deflated =
        new DeflaterInputStream(new ByteArrayInputStream(text.getBytes(UTF_8)), fastest)) {
      return deflated.readAllBytes();
    } catch (IOException inMemory) {
      throw new UncheckedIOException(inMemory);
    } finally {
      fastest.end();
    }
  }
}
