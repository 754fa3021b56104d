package dev.composite.config.definition;

/** What a source's {@code read} may say. */
public enum ReadMode {
  WHOLE,
  CHANGES,
  LOG
}
