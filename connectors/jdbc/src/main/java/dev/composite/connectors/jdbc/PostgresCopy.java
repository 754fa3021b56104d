package dev.composite.connectors.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/** PostgreSQL's COPY, in its text format. */
record PostgresCopy(Database database, String tableAndColumns) implements BulkInsert {
  @Override
  public void apply(List<List<@Nullable Object>> rows) throws SQLException {
    CopyIn copy =
        database
            .connection()
            .unwrap(PGConnection.class)
            .getCopyAPI()
            .copyIn("COPY " + tableAndColumns + " FROM STDIN");
    for (List<@Nullable Object> row : rows) {
      byte[] line =
          row.stream().map(PostgresCopy::text).collect(joining("\t", "", "\n")).getBytes(UTF_8);
      copy.writeToCopy(line, 0, line.length);
    }
    if (copy.endCopy() != rows.size()) {
      throw new SkippedWriteException();
    }
  }

  private static String text(@Nullable Object cell) {
    return cell == null
        ? "\\N"
        : cell.toString()
            .replace("\\", "\\\\")
            .replace("\t", "\\t")
            .replace("\n", "\\n")
            .replace("\r", "\\r");
  }
}
