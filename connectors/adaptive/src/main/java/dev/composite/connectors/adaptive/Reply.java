package dev.composite.connectors.adaptive;

import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Adaptive's answer to any call. A failure, too, comes as HTTP 200. */
final class Reply {
  private static final int MOST_MESSAGES = 100;
  private static final int CHUNK_CHARACTERS = 1 << 14;
  private static final Set<String> PLAIN_KEYS =
      Set.of("", "import-detail", "modeled-import-success", "modeled-import-replace");

  /**
   * Its text depends on the user's language and on the release, so it is only passed on.
   *
   * @param context the cells of the row that it is about, or nothing
   */
  record Message(String key, String type, String text, String context) {
    /** Beside a success, it may mean that rows were skipped. */
    boolean isComplaint() {
      return !context.isEmpty()
          || (type.isEmpty() ? !PLAIN_KEYS.contains(key) : !type.equalsIgnoreCase("INFO"))
          || key.matches("(warning|error)-.*");
    }

    boolean isUnmarked() {
      return key.isEmpty() && type.isEmpty();
    }

    String words() {
      return (text.isEmpty() ? key : text) + (context.isEmpty() ? "" : " (" + context + ")");
    }
  }

  /** An element of the output, such as a level. */
  record XmlElement(String element, Map<String, String> attributes, List<XmlElement> children) {
    /** Nothing if it has none. */
    String attribute(String name) {
      return attributes.getOrDefault(name, "");
    }

    boolean is(String flag) {
      return Set.of("1", "true").contains(attribute(flag));
    }

    boolean isNot(String flag) {
      return Set.of("0", "false").contains(attribute(flag));
    }

    /** Whether it has others of its kind below it. */
    boolean isRollup() {
      return children.stream().anyMatch(child -> child.element.equals(element));
    }

    /** All those of a kind below it, each before its own children. */
    Stream<XmlElement> all(String kind) {
      return children.stream()
          .flatMap(
              child ->
                  Stream.concat(
                      Stream.of(child).filter(item -> item.element.equals(kind)), child.all(kind)));
    }
  }

  private final List<Message> messages = new ArrayList<>();
  private final XmlElement document = new XmlElement("", Map.of(), new ArrayList<>());
  private Map<String, String> root = Map.of();
  private Map<String, String> status = Map.of();

  private Reply() {}

  /**
   * Reads to the document's end, so one that is cut off is an error. The output's text, which is
   * CSV, goes to the writer.
   */
  static Reply read(InputStream body, Writer output, UnaryOperator<String> withoutToken)
      throws IOException {
    XMLInputFactory parsers = XMLInputFactory.newDefaultFactory();
    parsers.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    parsers.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    parsers.setProperty("jdk.xml.cdataChunkSize", CHUNK_CHARACTERS);
    Reply reply = new Reply();
    try {
      reply.read(parsers.createXMLStreamReader(body), output, withoutToken);
    } catch (XMLStreamException broken) {
      throw new IOException("its answer is cut short, or is not XML");
    }
    if (reply.root.isEmpty() && reply.status.isEmpty()) {
      throw new IOException("its answer says neither success nor failure");
    }
    return reply;
  }

  /** A streamed export has its verdict after its rows. */
  boolean succeeded() {
    return Stream.of(root, status)
        .map(verdict -> verdict.get("success"))
        .filter(Objects::nonNull)
        .distinct()
        .toList()
        .equals(List.of("true"));
  }

  boolean refusesLogin() {
    return messages.stream()
        .anyMatch(message -> message.key().equals("error-authentication-failure"));
  }

  Optional<String> rowsSent() {
    return Optional.ofNullable(status.get("rowCountSent"));
  }

  XmlElement document() {
    return document;
  }

  /** Empty if all went well. The useful message is often not the first. */
  Optional<String> complaints() {
    // A success has one summary, so of several messages without a mark, some may be warnings.
    boolean allCount = !succeeded() || messages.stream().filter(Message::isUnmarked).count() > 1;
    List<String> words =
        messages.stream()
            .filter(message -> allCount || message.isComplaint())
            .map(Message::words)
            .distinct()
            .toList();
    if (words.isEmpty()) {
      return succeeded() ? Optional.empty() : Optional.of("it has failed, and does not say why");
    }
    return Optional.of(String.join("; ", words));
  }

  private void read(XMLStreamReader xml, Writer output, UnaryOperator<String> withoutToken)
      throws XMLStreamException, IOException {
    boolean isInOutput = false;
    Deque<XmlElement> open = new ArrayDeque<>(List.of(document));
    while (xml.hasNext()) {
      int event = xml.next();
      if (event == XMLStreamConstants.START_ELEMENT && xml.getLocalName().equals("message")) {
        add(readMessage(xml, withoutToken));
      } else if (event == XMLStreamConstants.START_ELEMENT) {
        XmlElement item = new XmlElement(xml.getLocalName(), attributesOf(xml), new ArrayList<>());
        open.element().children().add(item);
        open.push(item);
        root = item.element().equals("response") ? item.attributes() : root;
        status = item.element().equals("status") ? item.attributes() : status;
        isInOutput |= item.element().equals("output");
      } else if (event == XMLStreamConstants.END_ELEMENT) {
        isInOutput &= !open.pop().element().equals("output");
      } else if (isInOutput
          && (event == XMLStreamConstants.CHARACTERS || event == XMLStreamConstants.CDATA)) {
        output.write(xml.getTextCharacters(), xml.getTextStart(), xml.getTextLength());
      }
    }
  }

  /** Reads to the message's end, through the {@code context} that it may hold. */
  private static Message readMessage(XMLStreamReader xml, UnaryOperator<String> withoutToken)
      throws XMLStreamException {
    Map<String, String> own = attributesOf(xml);
    StringBuilder text = new StringBuilder();
    List<String> cells = new ArrayList<>();
    for (int depth = 1; depth > 0; ) {
      xml.next();
      if (xml.isStartElement()) {
        depth++;
        Map<String, String> cell = attributesOf(xml);
        if (cell.containsKey("header")) {
          cells.add(cell.get("header") + ": " + cell.getOrDefault("value", ""));
        }
        text.append(' ');
      } else if (xml.isEndElement()) {
        depth--;
      } else if (xml.hasText()) {
        text.append(xml.getText());
      }
    }
    return new Message(
        own.getOrDefault("key", ""),
        own.getOrDefault("type", ""),
        withoutToken.apply(text.toString().strip()),
        String.join(", ", cells));
  }

  /** Plain messages cannot crowd out the complaints. */
  private void add(Message message) {
    if (messages.size() < (message.isComplaint() ? 2 * MOST_MESSAGES : MOST_MESSAGES)) {
      messages.add(message);
    }
  }

  private static Map<String, String> attributesOf(XMLStreamReader xml) {
    Map<String, String> attributes = new HashMap<>();
    for (int index = 0; index < xml.getAttributeCount(); index++) {
      attributes.put(xml.getAttributeLocalName(index), xml.getAttributeValue(index));
    }
    return attributes;
  }
}
