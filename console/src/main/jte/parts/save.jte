@param dev.composite.console.page.Editor editor
@param String cancel
@if(editor.preview() != null)
  <p class="notice held" data-reveal>Nothing is saved yet. This is what would happen to the table.</p>
  @template.parts.preview(editor.preview())
@endif
@if(editor.isReadOnly())
  <p class="muted">The definition is read-only here.</p>
@else
  <div class="actions sticky">
    <button id="save" class="primary" name="action" value="save">${editor.previewed().isEmpty() ? "Save" : "Save these changes"}</button>
    <button id="run-preview" name="action" value="preview">Preview</button>
    <a class="button" href="${cancel}">Cancel</a>
  </div>
@endif
