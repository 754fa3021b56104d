package dev.composite.spi;

/**
 * What a source's system says of itself, by which a restore or another database is told from a
 * failover. It is stored, and so must hold no secret.
 *
 * @param database is the same on every host of one database; nothing if the system does not say
 * @param table differs once the table has been made anew; nothing if the system does not say
 * @param progress only rises, unless the database is set back; 0 if the system does not say
 */
public record Ancestry(String database, String table, long progress) {
  public static final Ancestry UNKNOWN = new Ancestry("", "", 0);

  public boolean hasOtherDatabaseThan(Ancestry earlier) {
    return differ(database, earlier.database);
  }

  /** Whether the database or the table has been replaced or set back. */
  public boolean breaksWith(Ancestry earlier) {
    return hasOtherDatabaseThan(earlier) || differ(table, earlier.table) || isBehind(earlier);
  }

  public boolean isBehind(Ancestry earlier) {
    return progress > 0 && progress < earlier.progress;
  }

  /** Whether it surely is the same database, which has gone on since. */
  public boolean continues(Ancestry earlier) {
    return database.equals(earlier.database)
        && earlier.progress > 0
        && progress >= earlier.progress;
  }

  private static boolean differ(String one, String other) {
    return !one.isEmpty() && !other.isEmpty() && !one.equals(other);
  }
}
