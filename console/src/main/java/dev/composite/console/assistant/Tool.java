package dev.composite.console.assistant;

import dev.composite.config.value.Suggestions;
import dev.composite.config.value.Texts;
import dev.composite.host.failure.Refusal;
import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.json.schema.JsonSchemaValidator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One thing that an assistant can ask.
 *
 * @param inputs the JSON Schema of each, by name
 */
record Tool(
    String name,
    String description,
    Map<String, Object> inputs,
    List<String> required,
    ToolAction action) {
  interface ToolAction {
    /** Returns a record, which is sent as JSON. */
    Object answer(ToolArguments arguments) throws Exception;
  }

  record ToolArguments(Map<String, Object> values) {
    /** Nothing if it is absent. */
    String text(String name) {
      return values.getOrDefault(name, "").toString().replace("\0", "");
    }

    /** One text stands for a list of one. */
    List<String> texts(String name) {
      Object given = values.getOrDefault(name, List.of());
      return (given instanceof List<?> list ? list : List.of(given))
          .stream().map(Object::toString).toList();
    }

    int number(String name, int usual) {
      return values.get(name) instanceof Number number ? number.intValue() : usual;
    }
  }

  static Tool of(String name, String description, ToolAction action) {
    return new Tool(name, description, Map.of(), List.of(), action);
  }

  /** A tool about one table, which its input {@code composite} names. */
  static Tool ofTable(String name, String description, ToolAction action) {
    return new Tool(name, description, Map.of(), List.of("composite"), action)
        .takesText("composite", "The table's id.");
  }

  Tool takesText(String input, String meaning) {
    return takes(input, Map.of("type", "string", "description", meaning));
  }

  Tool takesTexts(String input, String meaning) {
    Map<String, Object> text = Map.of("type", "string");
    return takes(
        input,
        Map.of(
            "anyOf",
            List.of(Map.of("type", "array", "items", text), text),
            "description",
            meaning));
  }

  Tool takesNumber(String input, String meaning) {
    return takes(
        input,
        Map.of(
            "type", "integer", "minimum", 1, "maximum", Integer.MAX_VALUE, "description", meaning));
  }

  Map<String, Object> inputSchema() {
    return Map.of(
        "type",
        "object",
        "properties",
        inputs,
        "required",
        required,
        "additionalProperties",
        false);
  }

  /** Throws a {@link Refusal} unless the arguments fit the inputs. */
  ToolArguments check(Map<String, Object> given) {
    for (String input : given.keySet()) {
      if (!inputs.containsKey(input)) {
        throw Refusal.badInput(
            "%s has no argument %s. %s"
                .formatted(name, Texts.quote(input), Suggestions.choose(input, inputs.keySet())));
      }
    }
    JsonSchemaValidator.ValidationResponse verdict =
        McpJsonDefaults.getSchemaValidator().validate(inputSchema(), given);
    if (!verdict.valid()) {
      throw Refusal.badInput(verdict.errorMessage());
    }
    return new ToolArguments(given);
  }

  private Tool takes(String input, Map<String, Object> schema) {
    Map<String, Object> more = new LinkedHashMap<>(inputs);
    more.put(input, schema);
    return new Tool(name, description, more, required, action);
  }
}
