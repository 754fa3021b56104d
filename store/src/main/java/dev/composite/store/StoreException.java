package dev.composite.store;

import org.jspecify.annotations.Nullable;

/** The store cannot be used. The message says why, and what to do. */
public final class StoreException extends RuntimeException {
  StoreException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
