package dev.composite.operators.trace;

import dev.composite.config.table.RowTrace;
import dev.composite.config.value.Value;
import dev.composite.operators.codec.SortKey;
import dev.composite.operators.state.Bag;
import dev.composite.packed.Packed;
import dev.composite.packed.Unpacker;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Source rows, each once however often a join repeats it, with the earliest places first. */
record TracedRows(Bag rows) {
  private static final int SHOWN = 20;

  /** A place ends in the number of its line or record. */
  private static final Pattern NUMBER = Pattern.compile("\\d+");

  private static final int DIGITS = 12;

  void add(String identity, RowTrace.TracedRow row, int weight) {
    SortKey order = new SortKey(ZoneOffset.UTC);
    order.ascending(
        Value.of(
            NUMBER
                .matcher(row.place())
                .replaceAll(
                    number ->
                        "0".repeat(Math.max(0, DIGITS - number.group().length()))
                            + number.group())));
    rows.add(
        order.withPayload(
            payload -> {
              payload.writeText(row.place());
              payload.writeText(row.cells());
              payload.writeText(identity);
            }),
        weight);
  }

  RowTrace.RowSample summary() {
    List<RowTrace.TracedRow> first = new ArrayList<>();
    rows.visitFrom(
        Packed.EMPTY,
        item -> {
          Unpacker payload = SortKey.payloadOf(item);
          first.add(new RowTrace.TracedRow(payload.readText(), payload.readText()));
          return first.size() < SHOWN;
        });
    return new RowTrace.RowSample(rows.distinct(), first);
  }
}
