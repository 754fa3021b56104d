package dev.composite.store.sources;

import org.jspecify.annotations.Nullable;

/**
 * A kept record. With neither fields nor a problem it is gone: a row that was deleted, or a bad
 * record whose file has been replaced.
 *
 * @param keyFields what its key is made from; records are kept apart by this
 * @param fields its names and values, as its poller writes them
 * @param repeated whether its read had the key more than once
 */
public record KeptRecord(
    String keyFields,
    String key,
    String place,
    @Nullable String fields,
    @Nullable String problem,
    boolean repeated) {
  /** The key fields of a record that has no usable key, and so is known by its place. */
  public static final String BY_PLACE = "";

  public static KeptRecord removal(String keyFields, String key) {
    return new KeptRecord(keyFields, key, "", null, null, false);
  }
}
