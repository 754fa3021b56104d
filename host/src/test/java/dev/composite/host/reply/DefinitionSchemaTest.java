package dev.composite.host.reply;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.composite.spi.Connectors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DefinitionSchemaTest {

  @Test
  void acceptsTheExampleAndRefusesMistakes() throws IOException {
    Schema schema =
        SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
            .getSchema(DefinitionSchema.generate(Connectors.installed()));
    String example = Files.readString(Path.of("../examples/projects/projects-with-revenue.yaml"));
    assertThat(schema.validate(example, InputFormat.YAML)).isEmpty();
    assertThat(
            schema.validate(
                "{id: t, window: 1s, sources: [{alias: a, rename: {x: y}}], key: [{column: x,"
                    + " coerce: exact}], columns: all}",
                InputFormat.YAML))
        .isEmpty();
    Map.of(
            "rollup: sum",
            "rollup: total",
            "columns:",
            "colums:",
            "id: projects-",
            "id: Projects ",
            "alias: hours",
            "alais: hours")
        .forEach(
            (right, wrong) ->
                assertThat(schema.validate(example.replace(right, wrong), InputFormat.YAML))
                    .as(wrong)
                    .isNotEmpty());
  }
}
