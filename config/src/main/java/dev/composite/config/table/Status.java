package dev.composite.config.table;

/** How a table stands. Programs rely on these names. */
public enum Status {
  NOT_BUILT,
  BUILDING,
  UP_TO_DATE,
  FAILED
}
