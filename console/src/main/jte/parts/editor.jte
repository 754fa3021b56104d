@param dev.composite.console.page.Editor editor
@param String address
@param String onEnter
@param gg.jte.Content fields
<form id="editor" method="post" action="${address}" enctype="multipart/form-data" hx-post="${address}" hx-encoding="multipart/form-data" hx-select="#editor" hx-swap="outerHTML" hx-sync="this:drop">
  <%-- Enter in a field presses the form's first button, which must not be one that removes something. --%>
  <button class="unseen" name="action" value="${onEnter}" tabindex="-1" aria-hidden="true"></button>
  @template.parts.formToken(editor.caller())
  <input type="hidden" name="draft" value="${editor.encodedDraft()}">
  <input type="hidden" name="draft-id" value="${editor.draft().id()}">
  <input type="hidden" name="revision" value="${editor.draft().revision()}">
  <input type="hidden" name="previewed" value="${editor.previewed()}">
  @if(!editor.refusal().isEmpty())
    <p class="notice bad" role="alert" data-reveal>@template.parts.sentence(editor.refusal())</p>
  @endif
  @if(!editor.confirmation().isEmpty())
    <p class="notice good" role="status" data-reveal>${editor.confirmation()}</p>
  @endif
  <fieldset disabled="${editor.isReadOnly()}">${fields}</fieldset>
  <p class="working" role="status">Working…</p>
</form>
