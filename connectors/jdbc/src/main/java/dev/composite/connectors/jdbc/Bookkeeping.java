package dev.composite.connectors.jdbc;

import dev.composite.config.value.FieldType;
import java.util.List;

/**
 * The columns that delivery adds to a bound table, and those of its table of link-broken records.
 * Apps rely on these names.
 */
final class Bookkeeping {
  static final String KEY = "_key";
  static final String VERSION = "_version";
  static final String REMOVED_AT = "_removed_at";
  static final String SOURCES = "_sources";
  static final List<String> OF_A_ROW = List.of(KEY, VERSION, REMOVED_AT, SOURCES);

  static final String EVENT_KEY = "key";
  static final String EVENT_COMPOSITE = "composite";
  static final String EVENT_VERSION = "version";
  static final String EVENT_TIME = "time";
  static final List<String> OF_AN_EVENT =
      List.of(EVENT_KEY, EVENT_COMPOSITE, EVENT_VERSION, EVENT_TIME);

  private Bookkeeping() {}

  static String typeOf(String column, TableDialect dialect) {
    return switch (column) {
      case KEY, EVENT_KEY, EVENT_COMPOSITE -> dialect.keyType();
      case VERSION, EVENT_VERSION -> dialect.columnType(FieldType.INTEGER);
      case REMOVED_AT, EVENT_TIME -> dialect.columnType(FieldType.TIMESTAMP);
      default -> dialect.columnType(FieldType.TEXT);
    };
  }
}
