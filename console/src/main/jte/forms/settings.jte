@import dev.composite.config.definition.Definition
@import dev.composite.host.edit.Pointer
@import dev.composite.console.form.Property
@import dev.composite.console.page.EditorView
@import dev.composite.console.page.Section
@param EditorView view
<section class="card">
  <h2>General</h2>
  @template.forms.properties(view, Property.without(Property.allOf(Definition.class, Pointer.ROOT), "id").stream().filter(property -> Section.of(property.name()) == Section.SETTINGS).toList())
</section>
