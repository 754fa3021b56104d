@import dev.composite.config.value.Texts
@import dev.composite.console.edit.SourcesForm
@import dev.composite.console.form.Property
@import dev.composite.console.page.EditorView
@param EditorView view
@param Property property
!{var pointer = property.pointer(); String id = pointer.id(); var shape = property.shape();}
@if(shape == Property.PropertyShape.GROUP || shape == Property.PropertyShape.GROUPS || shape == Property.PropertyShape.ROWS_BY_ALIAS)
  <fieldset class="group whole">
    <legend>${property.label()}</legend>
    <p class="help">@template.parts.sentence(property.help())</p>
    @if(shape == Property.PropertyShape.GROUP)
      @template.forms.properties(view, Property.allOf(property.type(), pointer))
    @elseif(shape == Property.PropertyShape.ROWS_BY_ALIAS)
      @template.forms.properties(view, SourcesForm.aliases(view.draft).stream().map(property::rowsOf).toList())
    @else
      !{int items = pointer.items(view.draft).size();}
      @for(int item = 0; item < items; item++)
        <div class="item">
          @template.forms.properties(view, Property.allOf(property.type(), pointer.at(item)))
          @template.parts.move(pointer.at(item), items, property.label() + " " + (item + 1))
        </div>
      @endfor
      <button id="add-${id}" name="action" value="add:${pointer.toString()}">Add to ${property.label().toLowerCase()}</button>
    @endif
  </fieldset>
@else
  <div class="${property.isLong() || property.isFormula() || shape == Property.PropertyShape.MAP ? "property whole" : "property"}">
    <label id="label-${id}" for="${id}">${property.label()}</label>
    @template.forms.input(view, property)
    @if(property.isListed())
      <button id="list-${id}" class="link" name="action" value="list:${pointer.toString()}" aria-label="List the choices for ${property.label()}">List the choices</button>
      @if(!view.listed(pointer).isEmpty())<p class="help" role="status">Choose from: ${Texts.excerpt(String.join(", ", view.listed(pointer)), 300)}</p>@endif
    @endif
    <p id="help-${id}" class="help">@template.parts.sentence(property.help())</p>
    @template.parts.problems(view.problemsAt(pointer))
  </div>
@endif
