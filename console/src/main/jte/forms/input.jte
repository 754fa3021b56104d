@import dev.composite.console.form.Property
@import dev.composite.console.page.EditorView
@import dev.composite.console.page.Words
@param EditorView view
@param Property property
!{String id = property.pointer().id(); var shape = property.shape(); var shown = property.shown(view.draft); var hints = view.hints.values(property);}
!{String list = property.isFormula() ? "completions" : hints.isEmpty() ? null : "hints-" + id; String style = property.isFormula() ? "code formula" : null;}
@if(shape == Property.PropertyShape.CHOICE)
  <select id="${id}" name="${property.field()}" aria-describedby="help-${id}">
    <option value="">Default</option>
    @if(!shown.get(0).isEmpty() && !property.choices().contains(shown.get(0)))@template.parts.option(shown.get(0), shown.get(0), shown.get(0))@endif
    @for(String choice : property.choices())@template.parts.option(choice, Words.choice(choice), shown.get(0))@endfor
  </select>
@elseif(shape == Property.PropertyShape.MAP)
  <%-- A list ends with a blank row, and typing there adds another. --%>
  @for(int name = 0; name <= shown.size(); name += 2)
    <div class="growing entry-row">
      <input id="${name == 0 ? id : id + "-" + name}" name="${property.field()}" value="${name < shown.size() ? shown.get(name) : ""}" list="names-${id}" aria-label="${property.label()}: name">
      <span aria-hidden="true">:</span>
      <input id="${id}-${name + 1}" class="${style}" name="${property.field()}" value="${name < shown.size() ? shown.get(name + 1) : ""}" list="${list}" aria-label="${property.label()}: value" autocomplete="off">
    </div>
  @endfor
  @template.forms.hints("names-" + id, view.hints.names(property))
@elseif(shape == Property.PropertyShape.LIST || shape == Property.PropertyShape.CODES)
  @for(int item = 0; item <= shown.size(); item++)
    <div class="growing"><input id="${item == 0 ? id : id + "-" + item}" name="${property.field()}" value="${item < shown.size() ? shown.get(item) : ""}" list="${list}" aria-labelledby="label-${id}" autocomplete="off"></div>
  @endfor
@elseif(property.isLong() || shown.get(0).contains("\n"))
  <%-- A browser drops a line end that follows the tag. --%>
  <textarea id="${id}" class="${property.name().equals("description") ? null : "code"}" name="${property.field()}" rows="${Math.min(12, 2 + shown.get(0).lines().count())}" aria-describedby="help-${id}">${"\n" + shown.get(0)}</textarea>
@else
  <input id="${id}" class="${style}" name="${property.field()}" value="${shown.get(0)}" list="${list}" aria-describedby="help-${id}" autocomplete="off" data-submits="${property.name().equals("connection")}">
@endif
@if(shape != Property.PropertyShape.CHOICE)@template.forms.hints("hints-" + id, hints)@endif
