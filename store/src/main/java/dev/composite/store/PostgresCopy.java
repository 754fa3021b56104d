package dev.composite.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.SQLException;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/** Streams new rows by COPY, so that the server stores some while the next are being made. */
final class PostgresCopy implements Insertion {
  private static final int CHARACTERS_A_MESSAGE = 32 << 10;

  private final CopyIn copy;
  private final StringBuilder waiting = new StringBuilder();

  PostgresCopy(Handle handle, String tableAndColumns) {
    try {
      copy =
          handle
              .getConnection()
              .unwrap(PGConnection.class)
              .getCopyAPI()
              .copyIn("COPY " + tableAndColumns + " FROM STDIN");
    } catch (SQLException failure) {
      throw Batch.refused(failure);
    }
  }

  @Override
  public void add(@Nullable Object... row) {
    for (int index = 0; index < row.length; index++) {
      Object cell = row[index];
      waiting.append(cell == null ? "\\N" : escape(Batch.storable(cell.toString())));
      waiting.append(index == row.length - 1 ? '\n' : '\t');
    }
    if (waiting.length() >= CHARACTERS_A_MESSAGE) {
      try {
        send();
      } catch (SQLException failure) {
        throw Batch.refused(failure);
      }
    }
  }

  @Override
  public void close() {
    try {
      send();
      copy.endCopy();
    } catch (SQLException failure) {
      throw Batch.refused(failure);
    }
  }

  private void send() throws SQLException {
    byte[] message = waiting.toString().getBytes(UTF_8);
    waiting.setLength(0);
    copy.writeToCopy(message, 0, message.length);
  }

  private static String escape(String text) {
    return text.replace("\\", "\\\\")
        .replace("\t", "\\t")
        .replace("\n", "\\n")
        .replace("\r", "\\r");
  }
}
