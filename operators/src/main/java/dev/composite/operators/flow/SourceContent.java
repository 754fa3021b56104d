package dev.composite.operators.flow;

import dev.composite.config.table.Finding;
import dev.composite.config.value.Value;
import dev.composite.operators.codec.Packed;
import dev.composite.operators.codec.Packer;
import dev.composite.operators.codec.Unpacker;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a source holds under one key.
 *
 * @param values the row, narrowed to the fields in use; null for a record that is left out
 * @param contentHash identifies the row where identical rows count as one; else nothing
 * @param findings what is listed for as long as the source holds this
 */
public record SourceContent(
    @Nullable List<Value> values, String contentHash, List<Finding> findings) {
  public static final SourceContent NOTHING = new SourceContent(null, "", List.of());
  public static final Packed PACKED_NOTHING = NOTHING.pack();

  public Packed pack() {
    Packer packer = new Packer();
    packer.writeBoolean(values != null);
    if (values != null) {
      packer.writeValues(values);
    }
    packer.writeText(contentHash);
    packer.writeLong(findings.size());
    findings.forEach(finding -> Update.writeFinding(finding, packer));
    return packer.pack();
  }

  public static SourceContent unpack(Packed packed) {
    Unpacker unpacker = packed.unpack();
    return new SourceContent(
        unpacker.readBoolean() ? unpacker.readValues() : null,
        unpacker.readText(),
        unpacker.readList(() -> Update.readFinding(unpacker)));
  }
}
