@import dev.composite.config.definition.Place
@import dev.composite.console.edit.*
@import dev.composite.console.page.*
@param EditorPages.EditorView view
!{var editor = view.editor(); var definition = editor.draft().text().tree(); var columns = definition.mappings("columns");}
!{String id = view.table().id(); String address = Links.table(id) + "/columns"; var places = Place.of("columns").items(columns.size());}
@template.parts.layout(frame = view.frame(), content = @`
  @template.parts.editor(editor = editor, address = address, onEnter = "by-name", fields = @`
    @template.parts.problems(editor.problemsBesides(places))
    <div class="split">
      <div>
        @for(String alias : SourcesForm.aliases(definition))
          !{var sample = editor.sample(alias);}
          <section class="card fields">
            <div class="title spread">
              <h3>${alias}</h3>
              @if(editor.caller().edits())<a href="${Links.source(id, alias, 1)}" target="_blank" aria-label="See the rows of ${alias}">See rows</a>@endif
            </div>
            <p class="muted">@template.parts.sentence(sample.problem().isEmpty() ? sample.describe() : sample.problem())</p>
            @for(String field : sample.fields())
              !{String reference = ColumnsForm.reference(definition, alias, field);}
              <button id="tick-${Integer.toHexString((alias + "." + field).hashCode())}" class="tick" role="checkbox" aria-checked="${ColumnsForm.uses(definition, reference)}" aria-label="${alias}.${field}" name="action" value="tick:${reference}">${field}</button>
            @endfor
          </section>
        @endfor
        <section class="card">
          <label>Add a field by name <input id="by-name" name="by-name" placeholder="source.field"></label>
          <button id="add-by-name" name="action" value="by-name">Add field</button>
        </section>
      </div>

      <section class="card">
        <h2>Output columns</h2>
        @if(columns.isEmpty())
          <p class="muted">Every field of every source is a column. Tick fields to choose your own.</p>
        @else
          <p class="muted">Rows with the same key become one, and roll-ups add up what they had. A roll-up also takes a formula that starts with =.</p>
          <div class="column heading" aria-hidden="true"><span>Key</span><span>Name</span><span>Is</span><span>From</span></div>
        @endif
        @for(int row = 0; row < columns.size(); row++)
          !{var column = columns.get(row); String name = column.text("name"); String kind = ColumnsForm.kindOf(column);}
          <div class="column">
            <input id="key-${row}" type="checkbox" name="key-${row}" checked="${ColumnsForm.isKey(definition, column)}" aria-label="${name} is part of the key">
            <input id="name-${row}" name="name-${row}" value="${name}" aria-label="Name of ${name}">
            <select id="kind-${row}" name="kind-${row}" aria-label="Kind of ${name}">
              @template.parts.option("copy", "Copy", kind)
              @template.parts.option("formula", "Formula", kind)
              <optgroup label="Roll-up">
                @template.parts.option("sum", "Sum", kind)
                @template.parts.option("count", "Count", kind)
                @template.parts.option("count-distinct", "Count distinct", kind)
                @template.parts.option("average", "Average", kind)
                @template.parts.option("min", "Smallest", kind)
                @template.parts.option("max", "Largest", kind)
                @template.parts.option("concat", "List", kind)
              </optgroup>
            </select>
            <input id="input-${row}" class="code" name="input-${row}" value="${ColumnsForm.inputOf(column)}" list="references" aria-label="Field or formula of ${name}">
            @template.parts.move(row, columns.size(), name)
          </div>
          @template.parts.problems(editor.problemsAt(places.get(row)))
        @endfor
        <datalist id="references">
          @for(String alias : SourcesForm.aliases(definition))
            @for(String field : editor.sample(alias).fields())<option value="${ColumnsForm.reference(definition, alias, field)}"></option>@endfor
          @endfor
        </datalist>
        <div class="actions"><button id="add-formula" name="action" value="formula">Add formula</button></div>
      </section>
    </div>
    @template.parts.save(editor, address)
  `)
`)
