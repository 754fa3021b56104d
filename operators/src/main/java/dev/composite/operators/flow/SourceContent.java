package dev.composite.operators.flow;

import dev.composite.config.table.Finding;
import dev.composite.config.value.Value;
import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a source holds under one key.
 *
 * @param values the row, narrowed to the fields in use; null for a record that is left out or
 *     expanded
 * @param contentHash identifies the row where identical rows count as one; else nothing
 * @param findings what is listed for as long as the source holds this
 * @param elements the rows that a record expands to, by what tells each apart, as JSON
 * @param filtered how many rows it stands for that the source's {@code where} leaves out, so that
 *     the gate does not take them for rows that the source has lost
 */
public record SourceContent(
    @Nullable List<Value> values,
    String contentHash,
    List<Finding> findings,
    Map<String, SourceContent> elements,
    long filtered) {
  public static final SourceContent NOTHING = noting(List.of());
  public static final Packed PACKED_NOTHING = NOTHING.pack();

  public SourceContent(@Nullable List<Value> values, String contentHash, List<Finding> findings) {
    this(values, contentHash, findings, Map.of(), 0);
  }

  /** No row, but something to list. */
  public static SourceContent noting(List<Finding> findings) {
    return new SourceContent(null, "", findings);
  }

  public static SourceContent ofElements(Map<String, SourceContent> elements, long filtered) {
    return new SourceContent(null, "", List.of(), elements, filtered);
  }

  /** The same, standing for one row that the source's {@code where} leaves out. */
  public SourceContent leftOut() {
    return new SourceContent(values, contentHash, findings, elements, 1);
  }

  public boolean isNothing() {
    return values == null && equals(NOTHING);
  }

  public boolean hasRows() {
    return values != null || elements.values().stream().anyMatch(SourceContent::hasRows);
  }

  /** Its own findings, and those of its elements. */
  public List<Finding> allFindings() {
    return elements.isEmpty()
        ? findings
        : Stream.concat(
                findings.stream(),
                elements.values().stream().flatMap(element -> element.findings.stream()))
            .toList();
  }

  public SourceContent alsoNoting(List<Finding> more) {
    return more.isEmpty()
        ? this
        : new SourceContent(
            values,
            contentHash,
            Stream.concat(findings.stream(), more.stream()).toList(),
            elements,
            filtered);
  }

  /** A plain record ends after its findings. */
  public void write(Packer packer) {
    packer.writeBoolean(values != null);
    if (values != null) {
      packer.writeValues(values);
    }
    packer.writeText(contentHash);
    packer.writeLong(findings.size());
    for (int index = 0; index < findings.size(); index++) {
      findings.get(index).write(packer);
    }
    if (filtered > 0 || !elements.isEmpty()) {
      packer.writeLong(filtered);
      elements.forEach(
          (name, element) -> {
            packer.writeText(name);
            packer.writePacked(element.pack());
          });
    }
  }

  public Packed pack() {
    Packer packer = new Packer();
    write(packer);
    return packer.pack();
  }

  public static SourceContent unpack(Packed packed) {
    Unpacker unpacker = packed.unpack();
    List<Value> values = unpacker.readBoolean() ? unpacker.readValues() : null;
    String contentHash = unpacker.readText();
    List<Finding> findings = unpacker.readList(() -> Finding.read(unpacker));
    if (!unpacker.hasMore()) {
      return new SourceContent(values, contentHash, findings);
    }
    long filtered = unpacker.readLong();
    Map<String, SourceContent> elements = new LinkedHashMap<>();
    while (unpacker.hasMore()) {
      elements.put(unpacker.readText(), unpack(unpacker.readPacked()));
    }
    return new SourceContent(values, contentHash, findings, elements, filtered);
  }
}
