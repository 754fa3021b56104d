package dev.composite.host.workspace;

import dev.composite.host.edit.DefinitionText;
import dev.composite.host.edit.YamlMap;
import java.util.function.Consumer;

/**
 * A definition that someone is editing.
 *
 * @param revision of the file that it began from; nothing for a new composite
 */
public record Draft(String id, DefinitionText text, String revision) {
  public boolean isNew() {
    return revision.isEmpty();
  }

  public Draft edit(Consumer<YamlMap> change) {
    return new Draft(id, text.edit(change), revision);
  }
}
