package dev.composite.operators.flow;

import dev.composite.operators.codec.KeyedCodec;
import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;

/**
 * One record of a {@link SourceEvent.Upserts}.
 *
 * @param content a packed {@link SourceContent}
 */
public record KeyedContent(String key, Packed content) {
  public static final KeyedContentCodec FORMAT = new KeyedContentCodec();

  /** As {@link #FORMAT} would, for a content that has just been written. */
  public static void write(String key, Packer content, Packer packer) {
    packer.writeText(key);
    packer.writeContentOf(content);
  }

  public static final class KeyedContentCodec implements KeyedCodec<KeyedContent> {
    @Override
    public void write(KeyedContent record, Packer packer) {
      packer.writeText(record.key);
      packer.writePacked(record.content);
    }

    @Override
    public KeyedContent readAfter(String key, Unpacker unpacker) {
      return new KeyedContent(key, unpacker.readPacked());
    }

    @Override
    public void skip(Unpacker unpacker) {
      unpacker.skipSized();
      unpacker.skipSized();
    }
  }
}
