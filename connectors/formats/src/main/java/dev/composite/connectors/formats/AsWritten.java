package dev.composite.connectors.formats;

import dev.composite.config.definition.Scalars;

/** Each turns off one way in which a file is read as a person sees it. */
enum AsWritten {
  QUOTES,
  SPACES,
  FORMULAS,
  REPEATED_HEADERS,
  TOTALS,
  MERGED_CELLS,
  WRAPPERS,
  PAGES;

  /** An assumption, with the property that turns it off. */
  String unless(String assumed) {
    return assumed + " (unless `asWritten: [" + Scalars.spell(this) + "]`)";
  }
}
