package dev.composite.flink;

import java.io.IOException;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.util.InstantiationUtil;

/** Makes an object of a class that a serializer's snapshot has named. */
public final class SnapshotClasses {
  private SnapshotClasses() {}

  @SuppressWarnings("TypeParameterUnusedInFormals") // Only the snapshot knows the type.
  public static <T> T instantiate(DataInputView name, ClassLoader loader) throws IOException {
    Class<T> type = InstantiationUtil.resolveClassByName(name, loader);
    return InstantiationUtil.instantiate(type);
  }
}
