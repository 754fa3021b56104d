package dev.composite.connectors.formats;

import com.fasterxml.aalto.stax.InputFactoryImpl;
import dev.composite.config.value.Limits;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/**
 * One XML part of a workbook, streamed. Names count without their namespaces, which Strict Open XML
 * changes.
 */
final class XmlPart implements AutoCloseable {
  private static final XMLInputFactory PARSERS = new InputFactoryImpl();

  static {
    PARSERS.setProperty(XMLInputFactory.SUPPORT_DTD, false);
  }

  private final InputStream content;
  private final XMLStreamReader xml;

  /** The size is the one that the part declares, which may be a lie. */
  XmlPart(InputStream content, long size, InputFile file) throws XMLStreamException {
    this.content = content;
    xml = PARSERS.createXMLStreamReader(new Guarded(content, size, file));
  }

  /** Goes to the start of the next element, and returns false at the end of the part. */
  boolean next() throws XMLStreamException {
    return nextWithin("");
  }

  /** Goes to the start of the next element, and returns false at the end of the named one. */
  boolean nextWithin(String outer) throws XMLStreamException {
    while (xml.hasNext()) {
      int event = xml.next();
      if (event == XMLStreamConstants.START_ELEMENT) {
        return true;
      }
      if (event == XMLStreamConstants.END_ELEMENT && is(outer)) {
        return false;
      }
    }
    return false;
  }

  /**
   * As {@link #nextWithin}, past elements of other names. Nothing as the outer is the whole part.
   */
  boolean nextNamed(String element, String outer) throws XMLStreamException {
    while (nextWithin(outer)) {
      if (is(element)) {
        return true;
      }
    }
    return false;
  }

  boolean is(String element) {
    return xml.getLocalName().equals(element);
  }

  /** Nothing, if the element lacks it. */
  String attribute(String name) {
    for (int index = 0; index < xml.getAttributeCount(); index++) {
      if (xml.getAttributeLocalName(index).equals(name)) {
        return xml.getAttributeValue(index);
      }
    }
    return "";
  }

  boolean flag(String name) {
    return attribute(name).equals("1") || attribute(name).equalsIgnoreCase("true");
  }

  String text() throws XMLStreamException {
    return xml.getElementText();
  }

  /**
   * The runs of a text, without their phonetic guides, and no more than shows that it is too long.
   */
  String richText() throws XMLStreamException {
    String outer = xml.getLocalName();
    StringBuilder text = new StringBuilder();
    while (nextWithin(outer)) {
      if (is("rPh")) {
        while (nextWithin("rPh")) {}
      } else if (is("t") && text.length() <= Limits.RECORD_CHARACTERS) {
        text.append(text());
      }
    }
    return text.toString();
  }

  @Override
  public void close() throws IOException {
    content.close();
  }

  /** Keeps the parser from taking in more than the part declares, or one text of any length. */
  private static final class Guarded extends FilterInputStream {
    private final InputFile file;
    private long left;
    private long sinceTag;

    Guarded(InputStream content, long size, InputFile file) {
      super(content);
      this.file = file;
      left = size;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
      int count = super.read(target, offset, length);
      int tag = count - 1;
      while (tag >= 0 && target[offset + tag] != '<') {
        tag--;
      }
      sinceTag = tag < 0 ? sinceTag + count : count - tag;
      left -= count;
      if (left < 0) {
        throw new IOException("a part is larger than it says");
      }
      if (sinceTag > Limits.RECORD_CHARACTERS) {
        throw file.refusal("has a cell past the limit of 16 MB. Shorten it.");
      }
      return count;
    }
  }
}
