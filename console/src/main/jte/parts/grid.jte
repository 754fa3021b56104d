@param dev.composite.console.page.Grid grid
!{var alignments = grid.alignments();}
<div id="grid" class="scroll" tabindex="0" role="region" aria-label="Rows">
  <table class="grid ${grid.fullText() ? "full" : "compact"}">
    <thead>
      <tr>@for(int column = 0; column < alignments.size(); column++)<th class="${alignments.get(column)}">${grid.columns().get(column)}</th>@endfor</tr>
    </thead>
    <tbody>
      @for(var row : grid.rows())
        <tr>@for(int column = 0; column < alignments.size(); column++)<td class="${alignments.get(column)}">${grid.text(row.get(column))}</td>@endfor</tr>
      @endfor
    </tbody>
  </table>
</div>
