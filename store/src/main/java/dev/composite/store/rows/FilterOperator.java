package dev.composite.store.rows;

import java.util.stream.Stream;

/** How a condition compares a cell with its value. */
enum FilterOperator {
  EQUAL("="),
  UNEQUAL("!="),
  BELOW("<"),
  AT_MOST("<="),
  ABOVE(">"),
  AT_LEAST(">=");

  private final String sql;

  FilterOperator(String sql) {
    this.sql = sql;
  }

  static FilterOperator of(String symbol) {
    return symbol.equals("<>")
        ? UNEQUAL
        : Stream.of(values()).filter(known -> known.sql.equals(symbol)).findFirst().orElseThrow();
  }

  String sql() {
    return sql;
  }

  boolean orders() {
    return this != EQUAL && this != UNEQUAL;
  }

  /** The order is negative for a cell below the value, as a comparator has it. */
  boolean holds(int order) {
    return switch (this) {
      case EQUAL -> order == 0;
      case UNEQUAL -> order != 0;
      case BELOW -> order < 0;
      case AT_MOST -> order <= 0;
      case ABOVE -> order > 0;
      case AT_LEAST -> order >= 0;
    };
  }
}
