@import dev.composite.console.page.*
@import dev.composite.console.page.WizardPages.Step
@param WizardPages.WizardView view
!{var editor = view.editor(); var definition = editor.draft().text().tree(); boolean isNew = editor.draft().isNew();}
@template.parts.layout(frame = view.frame(), content = @`
  <h1>${view.frame().title()}</h1>
  @template.parts.editor(editor = editor, address = "/new", onEnter = view.step() == Step.NAME ? "next" : "check", fields = @`
    <input type="hidden" name="step" value="${view.step()}">
    <ol class="steps">
      @for(Step step : view.steps())<li aria-current="${step == view.step() ? "step" : null}">${step.title()}</li>@endfor
    </ol>
    @if(view.step() == Step.NAME)
      <section class="card">
        <div class="pair">
          <label>Name <input name="name" value="${definition.text("name")}" placeholder="Projects with revenue" autofocus></label>
          <label>Id, which is permanent <input name="id" value="${definition.text("id")}" placeholder="Made from the name"></label>
        </div>
        <label>Description <textarea name="description" rows="2">${definition.text("description")}</textarea></label>
      </section>
    @elseif(view.step() == Step.SOURCES)
      @template.steps.sources(editor, definition)
    @elseif(view.step() == Step.COMBINE)
      @template.steps.combine(definition)
    @elseif(view.step() == Step.MATCH)
      @template.steps.match(editor, definition)
    @else
      @template.parts.problems(editor.problemsBesides(java.util.List.of()))
      @if(editor.preview() != null)
        @template.parts.preview(editor.preview())
      @elseif(!isNew)
        <p><button name="action" value="open" hx-post="${Links.table(editor.draft().id())}/columns" hx-target="#editor">Go on to the columns</button></p>
      @endif
    @endif
    <div class="actions sticky">
      @if(view.step() == Step.PREVIEW)
        <button id="forward" class="primary" name="action" value="save">${isNew ? "Create, and choose columns" : "Save these changes"}</button>
      @else
        <button id="forward" class="primary" name="action" value="next">Next</button>
      @endif
      @if(view.step() != view.steps().get(0))<button id="back" name="action" value="back">Back</button>@endif
      <a class="button" href="${isNew ? "/" : Links.table(editor.draft().id()) + "/settings"}">Cancel</a>
    </div>
  `)
`)
