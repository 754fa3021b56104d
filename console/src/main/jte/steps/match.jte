@import dev.composite.console.edit.*
@param dev.composite.console.page.Editor editor
@param Mapping definition
!{var aliases = SourcesForm.aliases(definition); var matches = SourcesForm.matches(definition); String policy = definition.mapping("join").text("nullPolicy", "skip");}
<section class="card">
  <h2>Match keys</h2>
  <p class="muted">Choose the fields that must be equal for two rows to belong together.</p>
  @for(String alias : aliases)
    @if(!editor.sample(alias).problem().isEmpty())<p class="problem bad">@template.parts.sentence(editor.sample(alias).problem())</p>@endif
  @endfor
  @for(int row = 0; row < matches.size(); row++)
    !{var match = matches.get(row);}
    <div class="row">
      @for(int source = 0; source < aliases.size(); source++)
        !{String alias = aliases.get(source); String chosen = SourcesForm.fieldOf(match, alias); var fields = editor.sample(alias).fields();}
        <label class="grow">Field of ${alias}
          <select id="field-${source}-${row}" name="field-${source}-${row}">
            <option value="">None</option>
            @if(!chosen.isEmpty() && !fields.contains(chosen))@template.parts.option(chosen, chosen, chosen)@endif
            @for(String field : fields)@template.parts.option(field, field, chosen)@endfor
          </select>
        </label>
      @endfor
      <label class="grow">Compare
        <select name="coerce-${row}">
          @template.parts.option("string", "As text, ignoring case and outer spaces", match.text("coerce"))
          @template.parts.option("numeric", "As numbers, so 001 is 1", match.text("coerce"))
          @template.parts.option("exact", "Exactly as they are", match.text("coerce"))
        </select>
      </label>
      @if(matches.size() > 1)<button name="action" value="remove:${row}" aria-label="Remove match key ${row + 1}">✕</button>@endif
    </div>
  @endfor
  <div class="actions"><button id="add-match" name="action" value="add">Add another key</button></div>
</section>
<section class="card">
  <h2>When a key is empty</h2>
  @template.parts.choice("nullPolicy", "skip", policy, "It matches nothing", "the usual choice")
  @template.parts.choice("nullPolicy", "match", policy, "It matches other empty keys", "as if it were a value")
</section>
