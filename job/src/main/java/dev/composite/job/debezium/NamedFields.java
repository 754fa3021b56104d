package dev.composite.job.debezium;

import dev.composite.config.plan.Shaping;
import dev.composite.config.plan.SourcePlan;
import dev.composite.config.value.Texts;
import dev.composite.formula.Formula;
import dev.composite.spi.connect.ConnectRows;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The fields of a source that its definition names. */
public final class NamedFields {
  private NamedFields() {}

  /** Not if it names a field of the wrapper itself. */
  public static boolean opensConnectRows(SourcePlan source) {
    return of(source).noneMatch(ConnectRows::isInWrapper);
  }

  /** Those that it names anywhere. */
  static Stream<String> of(SourcePlan source) {
    Shaping shaping = source.shaping();
    return Stream.of(
            source.fieldsInUse(),
            shaping.renames().keySet(),
            shaping.types().keySet(),
            shaping.arrays())
        .flatMap(Collection::stream);
  }

  /** Those that its key is made from, as they are called before renaming and computing. */
  public static List<String> ofKey(Shaping shaping) {
    List<String> fields = new ArrayList<>(shaping.key());
    List<Map.Entry<String, Formula>> lastFirst = new ArrayList<>(shaping.computed().entrySet());
    Collections.reverse(lastFirst);
    for (Map.Entry<String, Formula> computed : lastFirst) {
      if (fields.removeIf(field -> isAlike(field, computed.getKey()))) {
        fields.addAll(computed.getValue().names());
      }
    }
    return fields.stream().map(field -> beforeRenaming(field, shaping)).toList();
  }

  private static String beforeRenaming(String field, Shaping shaping) {
    return shaping.renames().entrySet().stream()
        .filter(rename -> isAlike(rename.getValue(), field))
        .map(Map.Entry::getKey)
        .findFirst()
        .orElse(field);
  }

  private static boolean isAlike(String one, String other) {
    return Texts.fold(one).equals(Texts.fold(other));
  }
}
