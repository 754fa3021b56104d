package dev.composite.connectors.poll;

import static java.util.Objects.requireNonNullElse;

import dev.composite.store.StoreAddress;
import java.io.Serializable;
import org.apache.flink.api.connector.source.Boundedness;
import org.jspecify.annotations.Nullable;

/**
 * How a job reads its sources.
 *
 * @param boundedness bounded to read each source once, as a build does
 * @param fresh whether to forget what sources that are read by changes have kept
 * @param previewed in a preview, the real store, which is only read; else null
 */
public record ReadOptions(
    StoreAddress store, Boundedness boundedness, boolean fresh, @Nullable StoreAddress previewed)
    implements Serializable {
  public ReadOptions(StoreAddress store, Boundedness boundedness, boolean fresh) {
    this(store, boundedness, fresh, null);
  }

  public static ReadOptions forPreview(StoreAddress scratch, StoreAddress real) {
    return new ReadOptions(scratch, Boundedness.BOUNDED, false, real);
  }

  public boolean isPreview() {
    return previewed != null;
  }

  /** Where other composites are read. */
  StoreAddress realStore() {
    return requireNonNullElse(previewed, store);
  }
}
