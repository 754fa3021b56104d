package dev.composite.operators.codec;

import dev.composite.config.value.Schema;
import dev.composite.packed.Unpacker;
import java.io.IOException;
import java.util.List;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.state.FunctionInitializationContext;

/**
 * The versions of checkpointed state. Any change to what state holds takes the next number, and
 * whoever owns those bytes goes on reading the older layouts. A split's or an enumerator's
 * serializer is told their format by Flink; an operator asks {@link #claim}.
 *
 * <p>Only the sources' positions and rows cannot be had again. All state after them is worked out
 * anew once it {@link #isOutdated}, so a change there needs only a higher number.
 */
public final class StateFormat {
  /** The first that was released. */
  public static final int OLDEST = 5;

  /**
   * The last in which a formula, a roll-up or the order of values came to give other results. A
   * source that still has its records then shapes them anew.
   */
  public static final int CORRECTED_VALUES = 8;

  /** The last in which the state after the sources' tables came to be laid out otherwise. */
  public static final int ANONYMOUS_ROWS = 10;

  /** The first in which a source's fields have their currencies. */
  private static final int CURRENCIES = 11;

  public static final int CURRENT = CURRENCIES;

  private StateFormat() {}

  /**
   * Whether what state of a format has worked out from the sources' rows must be worked out again.
   */
  public static boolean isOutdated(int format) {
    return format < ANONYMOUS_ROWS;
  }

  /** Whether the sources' rows themselves may now have other values. */
  public static boolean hadOtherValues(int format) {
    return format < CORRECTED_VALUES;
  }

  public static Schema readSchema(int format, Unpacker unpacker) {
    return format < CURRENCIES ? unpacker.readSchemaWithoutCurrencies() : unpacker.readSchema();
  }

  /** Refuses state that this version cannot read. */
  public static void check(int format) throws IOException {
    if (format < OLDEST || format > CURRENT) {
      throw new IOException(
          ("This state was written by %s version of Composite Tables. It has format %s, and this"
                  + " version reads formats %s to %s. Use the version that wrote it, or rebuild"
                  + " without it. The published rows are not at risk.")
              .formatted(format > CURRENT ? "a newer" : "an older", format, OLDEST, CURRENT));
    }
  }

  /**
   * Returns the format of an operator's state, and marks that state as current. So the operator
   * must upgrade all of it before its first checkpoint. State without a mark is of the oldest
   * format, so an operator need not call this until its layout first changes.
   */
  public static int claim(FunctionInitializationContext context) throws Exception {
    ListState<Integer> marks =
        context
            .getOperatorStateStore()
            .getUnionListState(new ListStateDescriptor<>("format", Types.INT));
    int format = context.isRestored() ? OLDEST : CURRENT;
    for (int mark : marks.get()) {
      format = mark;
    }
    check(format);
    marks.update(List.of(CURRENT));
    return format;
  }
}
