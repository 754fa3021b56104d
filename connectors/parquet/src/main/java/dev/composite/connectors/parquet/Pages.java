package dev.composite.connectors.parquet;

import io.airlift.compress.Decompressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.lz4.Lz4HadoopStreams;
import io.airlift.compress.snappy.SnappyDecompressor;
import io.airlift.compress.zstd.ZstdDecompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import org.apache.commons.lang3.function.FailableFunction;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.brotli.dec.BrotliInputStream;
import org.jspecify.annotations.Nullable;

/** The pages of one column in one row group. Parquet's own reader of them needs Hadoop. */
final class Pages implements PageReader {
  private static final int LARGEST_PAGE_BYTES = 256 << 20;

  private final SeekableByteChannel file;
  private final ColumnChunkMetaData chunk;
  private final long end;
  private long position;

  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record RawPage(PageHeader header, byte[] content) {}

  Pages(SeekableByteChannel file, ColumnChunkMetaData chunk) {
    this.file = file;
    this.chunk = chunk;
    position = chunk.getStartingPos();
    end = position + chunk.getTotalSize();
  }

  @Override
  public long getTotalValueCount() {
    return chunk.getValueCount();
  }

  @Override
  public @Nullable DictionaryPage readDictionaryPage() {
    RawPage first = next();
    DictionaryPageHeader dictionary = first.header().getDictionary_page_header();
    if (dictionary == null) {
      position = chunk.getStartingPos();
      return null;
    }
    return new DictionaryPage(
        unpack(first, 0), dictionary.getNum_values(), encoding(dictionary.getEncoding()));
  }

  @Override
  public @Nullable DataPage readPage() {
    while (position < end) {
      RawPage page = next();
      if (page.header().isSetData_page_header()) {
        return firstVersion(page);
      }
      if (page.header().isSetData_page_header_v2()) {
        return secondVersion(page);
      }
    }
    return null;
  }

  private DataPage firstVersion(RawPage page) {
    DataPageHeader data = page.header().getData_page_header();
    return new DataPageV1(
        unpack(page, 0),
        data.getNum_values(),
        page.header().getUncompressed_page_size(),
        null,
        encoding(data.getRepetition_level_encoding()),
        encoding(data.getDefinition_level_encoding()),
        encoding(data.getEncoding()));
  }

  /** Its levels come first, and are never packed. */
  private DataPage secondVersion(RawPage page) {
    DataPageHeaderV2 data = page.header().getData_page_header_v2();
    byte[] bytes = page.content();
    int repetitions = data.getRepetition_levels_byte_length();
    int levels = repetitions + data.getDefinition_levels_byte_length();
    return DataPageV2.uncompressed(
        data.getNum_rows(),
        data.getNum_nulls(),
        data.getNum_values(),
        BytesInput.from(bytes, 0, repetitions),
        BytesInput.from(bytes, repetitions, levels - repetitions),
        encoding(data.getEncoding()),
        data.isIs_compressed() && levels < bytes.length
            ? unpack(page, levels)
            : BytesInput.from(bytes, levels, bytes.length - levels),
        null);
  }

  private RawPage next() {
    try {
      InputStream bytes = Channels.newInputStream(file.position(position));
      PageHeader header = Util.readPageHeader(bytes);
      if (Math.max(header.getCompressed_page_size(), header.getUncompressed_page_size())
          > LARGEST_PAGE_BYTES) {
        throw new IOException("a page is past the limit of 256 MB");
      }
      byte[] content = bytes.readNBytes(header.getCompressed_page_size());
      position = file.position();
      return new RawPage(header, content);
    } catch (IOException damaged) {
      throw new UncheckedIOException(damaged);
    }
  }

  private BytesInput unpack(RawPage page, int from) {
    byte[] packed = Arrays.copyOfRange(page.content(), from, page.content().length);
    int size = page.header().getUncompressed_page_size() - from;
    return BytesInput.from(
        switch (chunk.getCodec()) {
          case UNCOMPRESSED -> packed;
          case SNAPPY -> unpack(new SnappyDecompressor(), packed, size);
          case ZSTD -> unpack(new ZstdDecompressor(), packed, size);
          case LZ4_RAW -> unpack(new Lz4Decompressor(), packed, size);
          // Some writers leave out Hadoop's frame. It starts with a size, which is never that
          // large.
          case LZ4 ->
              (packed[0] & 0xF0) == 0
                  ? unstream(new Lz4HadoopStreams(size)::createInputStream, packed, size)
                  : unpack(new Lz4Decompressor(), packed, size);
          case GZIP -> unstream(GZIPInputStream::new, packed, size);
          case BROTLI -> unstream(BrotliInputStream::new, packed, size);
          case LZO ->
              throw new IllegalArgumentException(
                  "it is compressed with LZO, and not with Snappy, Zstandard, gzip, Brotli or LZ4");
        });
  }

  private static byte[] unpack(Decompressor codec, byte[] packed, int size) {
    byte[] bytes = new byte[size];
    if (codec.decompress(packed, 0, packed.length, bytes, 0, size) != size) {
      throw new IllegalArgumentException("a page is shorter than it says");
    }
    return bytes;
  }

  private static byte[] unstream(
      FailableFunction<InputStream, InputStream, IOException> codec, byte[] packed, int size) {
    try (InputStream stream = codec.apply(new ByteArrayInputStream(packed))) {
      byte[] bytes = new byte[size];
      if (stream.readNBytes(bytes, 0, size) != size) {
        throw new IOException("a page is shorter than it says");
      }
      return bytes;
    } catch (IOException damaged) {
      throw new UncheckedIOException(damaged);
    }
  }

  private static Encoding encoding(org.apache.parquet.format.Encoding stored) {
    return Encoding.valueOf(stored.name());
  }
}
