package dev.composite.config.definition;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.victools.jsonschema.generator.CustomDefinition;
import com.github.victools.jsonschema.generator.Option;
import com.github.victools.jsonschema.generator.OptionPreset;
import com.github.victools.jsonschema.generator.SchemaGenerationContext;
import com.github.victools.jsonschema.generator.SchemaGenerator;
import com.github.victools.jsonschema.generator.SchemaGeneratorConfigBuilder;
import com.github.victools.jsonschema.generator.SchemaVersion;
import com.github.victools.jsonschema.module.jackson.JacksonModule;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Set;

/**
 * Generates the JSON Schema of a definition from the model, with the shorthands that the binder
 * takes.
 */
final class DefinitionSchema {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Set<String> REQUIRED =
      Set.of(
          "Definition.id",
          "Definition.sources",
          "Definition.columns",
          "SourceDefinition.alias",
          "ColumnDefinition.name",
          "JoinDefinition.match",
          "MatchEntry.fields",
          "KeyColumn.column");

  private DefinitionSchema() {}

  static String generate() throws IOException {
    SchemaGeneratorConfigBuilder config =
        new SchemaGeneratorConfigBuilder(SchemaVersion.DRAFT_7, OptionPreset.PLAIN_JSON)
            .with(new JacksonModule())
            .with(
                Option.FORBIDDEN_ADDITIONAL_PROPERTIES_BY_DEFAULT,
                Option.MAP_VALUES_AS_ADDITIONAL_PROPERTIES,
                Option.INLINE_ALL_SCHEMAS);
    config
        .forFields()
        .withRequiredCheck(
            field ->
                REQUIRED.contains(
                    field.getDeclaringType().getErasedType().getSimpleName()
                        + "."
                        + field.getName()));
    config
        .forFields()
        .withStringPatternResolver(
            field -> field.getName().equals("id") ? "^[a-z0-9]+(-[a-z0-9]+)*$" : null);
    config.forTypesInGeneral().withPropertySorter((unusedFirst, unusedSecond) -> 0);
    config
        .forTypesInGeneral()
        .withCustomDefinitionProvider(
            (type, context) -> {
              ObjectNode schema = custom(type.getErasedType(), context);
              return schema == null ? null : new CustomDefinition(schema, true);
            });
    ObjectNode schema =
        new SchemaGenerator(config.build())
            .generateSchema(Definition.class)
            .put("title", "A Composite Tables definition");
    ObjectNode keyPart = (ObjectNode) schema.at("/properties/key/items");
    ObjectNode longForm = keyPart.deepCopy();
    keyPart
        .removeAll()
        .putArray("anyOf")
        .add(JSON.createObjectNode().put("type", "string"))
        .add(longForm);
    return JSON.writerWithDefaultPrettyPrinter().writeValueAsString(schema).replace("\r\n", "\n")
        + "\n";
  }

  private static ObjectNode custom(Class<?> type, SchemaGenerationContext context) {
    ObjectNode schema = JSON.createObjectNode();
    if (type.isEnum()) {
      Arrays.stream(type.getEnumConstants())
          .map(Scalars::spell)
          .forEach(schema.putArray("enum")::add);
    } else if (type == Duration.class) {
      schema.put("type", "string").put("pattern", "^" + Scalars.DURATION.pattern() + "$");
    } else if (type == Definition.Columns.class) {
      ObjectNode listed = JSON.createObjectNode().put("type", "array");
      listed.set(
          "items",
          context.createDefinition(context.getTypeContext().resolve(ColumnDefinition.class)));
      schema.putArray("anyOf").add(JSON.createObjectNode().put("const", "all")).add(listed);
    } else {
      return null;
    }
    return schema;
  }
}
