package dev.composite.connectors.file;

import com.fasterxml.aalto.stax.InputFactoryImpl;
import java.io.IOException;
import java.io.InputStream;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.dhatim.fastexcel.reader.CellAddress;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a sheet in which a cell names a column or a shared text that cannot exist. The library
 * would pad its lists up to that number, whatever memory that takes.
 */
final class CellReferences {
  /** ZZZ, which is a little past any spreadsheet's last column. */
  private static final int LAST_COLUMN = 18_277;

  private CellReferences() {}

  /** There are fewer shared texts than their part has bytes. */
  static void check(InputStream part, long sharedBytes) throws IOException {
    XMLInputFactory parsers = new InputFactoryImpl();
    parsers.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    try {
      XMLStreamReader xml = parsers.createXMLStreamReader(part);
      boolean shared = false;
      while (xml.hasNext()) {
        String element = xml.next() == XMLStreamConstants.START_ELEMENT ? xml.getLocalName() : "";
        if (element.equals("c")) {
          checkColumn(xml.getAttributeValue(null, "r"));
          shared = "s".equals(xml.getAttributeValue(null, "t"));
        } else if (element.equals("v") && shared) {
          checkText(xml.getElementText(), sharedBytes);
        }
      }
    } catch (XMLStreamException malformed) {
      // The library stops at the same place, if it needs this part at all.
    }
  }

  private static void checkColumn(@Nullable String reference) throws IOException {
    if (reference != null && new CellAddress(reference).getColumn() > LAST_COLUMN) {
      throw new IOException("a cell is past the last column");
    }
  }

  private static void checkText(String number, long sharedBytes) throws IOException {
    if (!number.isBlank() && Long.parseLong(number.strip()) > sharedBytes) {
      throw new IOException("a cell names a text that is not there");
    }
  }
}
