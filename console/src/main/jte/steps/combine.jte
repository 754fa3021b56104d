@param dev.composite.console.edit.Mapping definition
!{var union = definition.mapping("union"); String chosen = definition.has("union") ? "union" : definition.mapping("join").text("type", "left");}
<section class="card">
  <h2>Join: put the sources side by side</h2>
  <p class="muted">What should happen to a row that finds no match?</p>
  @template.parts.choice("combination", "left", chosen, "Keep the first source's rows", "the other sources' fields stay empty")
  @template.parts.choice("combination", "inner", chosen, "Drop the row", "only rows found in every source")
  @template.parts.choice("combination", "right", chosen, "Keep the last source's rows", "the earlier sources' fields stay empty")
  @template.parts.choice("combination", "full", chosen, "Keep every row", "whichever source it is in")
</section>
<section class="card">
  <h2>Union: put them one below the other</h2>
  @template.parts.choice("combination", "union", chosen, "Stack the rows", "fields with the same name become one column")
  <div class="pair union">
    <label>If their fields differ
      <select name="schema">
        @template.parts.option("permissive", "Leave a missing field empty", union.text("schema"))
        @template.parts.option("strict", "Stop, and publish nothing", union.text("schema"))
      </select>
    </label>
    <label>Repeated rows
      <select name="dedup">
        @template.parts.option("none", "Keep them all", union.text("dedup"))
        @template.parts.option("content-hash", "Keep one of identical rows", union.text("dedup"))
        @if(definition.has("key"))@template.parts.option("primary-key", "Keep one row for each key", union.text("dedup"))@endif
      </select>
    </label>
  </div>
</section>
