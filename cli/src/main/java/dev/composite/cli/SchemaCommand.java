package dev.composite.cli;

import dev.composite.cli.process.Logging;
import dev.composite.host.reply.DefinitionSchema;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "schema",
    description =
        "Prints the JSON Schema of a definition, with every installed connector's properties.")
final class SchemaCommand implements Runnable {
  @Spec private CommandSpec command;

  @Override
  public void run() {
    Logging.off();
    String schema = DefinitionSchema.generate(Main.processOf(command).connectors().get());
    command.root().commandLine().getOut().println(schema.strip());
  }
}
