@import dev.composite.config.table.RowTrace
@import dev.composite.console.page.Grid
@import dev.composite.console.page.Words
@import java.util.Map
@param Map<String, RowTrace.RowSample> named
@param String heading
@for(var rows : named.entrySet())
  @if(rows.getValue().count() > 0)
    <section>
      <h3>${heading} ${rows.getKey()} <span class="count quiet">${Words.number(rows.getValue().count())}</span></h3>
      @template.parts.grid(Grid.of(rows.getValue()), heading + " " + rows.getKey())
    </section>
  @endif
@endfor
