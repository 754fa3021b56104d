package dev.composite.spi;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.definition.Options;
import dev.composite.config.plan.SourceOptions;
import dev.composite.config.plan.TargetOptions;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * One outside system, or a set of formats. It is found by {@link java.util.ServiceLoader}, so it is
 * public and is named in {@code META-INF/services/dev.composite.spi.Connector}.
 *
 * <p>It lists options records, and each says how to read or write what it describes. Whether a
 * connection may be a source or a target follows from what is listed.
 */
public interface Connector {
  /** Its entry in connections.yaml. The first component, the address, is the connector's name. */
  default Optional<Class<? extends Options>> connection() {
    return Optional.empty();
  }

  /** Each plans a {@link RecordSource} or a {@link FileSource}. */
  default List<Class<? extends SourceOptions>> sources() {
    return List.of();
  }

  /** Each plans a {@link KeyedTarget} or a {@link WholeTableTarget}. */
  default List<Class<? extends TargetOptions>> targets() {
    return List.of();
  }

  /** What a definition's {@code activity} may name. Each plans an {@link ActivityTarget}. */
  default List<Class<? extends TargetOptions>> activityTargets() {
    return List.of();
  }

  /** What a definition's {@code notify} may name. Each plans a {@link NoticeTarget}. */
  default List<Class<? extends TargetOptions>> noticeTargets() {
    return List.of();
  }

  default List<Format> formats() {
    return List.of();
  }

  /** The names of what a source could read, for people to pick from; empty if it cannot tell. */
  default Optional<List<String>> list(NamedConnection connection) throws IOException {
    return Optional.empty();
  }

  /**
   * The values that one of a source's or a target's other properties could have; empty if it cannot
   * tell.
   *
   * @param subject the value of the property that names the kind, such as the spreadsheet
   */
  default Optional<List<String>> choices(
      NamedConnection connection, String subject, String property) throws IOException {
    return Optional.empty();
  }

  /** Empty if each source can only be read on its own. */
  default Optional<SharedRead> sharedRead(NamedConnection connection) {
    return Optional.empty();
  }
}
