@import dev.composite.config.definition.BoundDefinition
@import dev.composite.config.definition.Definition
@import dev.composite.config.definition.Kind
@import dev.composite.config.definition.ProblemCode
@import dev.composite.console.edit.ColumnsForm
@import dev.composite.host.edit.Pointer
@import dev.composite.console.form.Property
@import dev.composite.console.page.EditorView
@param EditorView view
!{var origins = view.origins(Kind.Use.TARGET); var list = Pointer.of("/bound"); int targets = list.items(view.draft).size(); var withOwnRows = view.targetsWithOwnRows();}
@for(int row = 0; row < targets; row++)
  !{var place = list.at(row); var target = place.mapping(view.draft);}
  <section class="card">
    <div class="title spread">
      <h2>${origins.describe(target)}</h2>
      @template.parts.move(place, targets, origins.describe(target))
    </div>
    @template.parts.problems(origins.problemsOf(target.text("connection")), true)
    @if(withOwnRows.contains(row))
      <p class="notice held">This table has rows of its own, and each would get a twin. Under <strong>Adopt its own rows by</strong>, name the fields by which a row of yours is one of them.</p>
    @endif
    @template.forms.properties(view, origins.propertiesOf(place, view.draft))
    @template.forms.properties(view, Property.allOf(BoundDefinition.class, place))
    @if(!target.has("map") && !ColumnsForm.names(view.draft).isEmpty())<button id="map-${row}" class="link" name="action" value="map:${place.at("map").toString()}">List every column, to rename some or leave them out</button>@endif
    @template.parts.problems(view.problemsAt(place).stream().filter(problem -> java.util.Set.of(ProblemCode.MISSING_PROPERTY, ProblemCode.DUPLICATE_TARGET, ProblemCode.DEPENDENCY_CYCLE).contains(problem.code())).toList())
  </section>
@endfor
<section class="card">
  <h2>Add a target</h2>
  @if(origins.connections().isEmpty())
    <p class="muted">No connection can be a target. They are defined on the server, in <code>connections.yaml</code>.</p>
  @else
    <div class="row">
      <label class="grow">Deliver the rows to
        <select id="to" name="to">
          @for(String name : origins.connections())<option value="${name}">${name}${origins.problemsOf(name).isEmpty() ? "" : " (has a problem)"}</option>@endfor
        </select>
      </label>
      <button id="bind" name="action" value="bind">Bind</button>
    </div>
  @endif
</section>
<section class="card">
  <h2>A topic for the notes and errors</h2>
  @template.forms.properties(view, Property.allOf(Definition.ActivityDefinition.class, Pointer.of("/activity")))
  @for(Kind kind : view.kinds(Kind.Use.ACTIVITY))@template.forms.properties(view, Property.allOf(kind, Pointer.of("/activity")))@endfor
</section>
<section class="card">
  <h2>Notices</h2>
  <p class="muted">A webhook is told when the table is held, fails or has errors, and when that ends.</p>
  !{var notices = Pointer.of("/notify"); int receivers = notices.items(view.draft).size();}
  @for(int row = 0; row < receivers; row++)
    @template.forms.properties(view, Property.allOf(Definition.Notify.class, notices.at(row)))
    @for(Kind kind : view.kinds(Kind.Use.NOTICE))@template.forms.properties(view, Property.allOf(kind, notices.at(row)))@endfor
    @template.parts.move(notices.at(row), receivers, "notice " + (row + 1))
  @endfor
  <button id="add-notify" name="action" value="add:/notify">Add a notice</button>
</section>
