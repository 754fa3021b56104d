@param java.util.Map<String, String> cells
@param java.util.Map<String, String> other
@param String absent
@if(cells == null)
  <span class="muted">${absent}</span>
@else
  @for(var cell : cells.entrySet())
    <span class="cell ${other != null && !cell.getValue().equals(other.get(cell.getKey())) ? "differs" : ""}"><span class="muted">${cell.getKey()}</span> ${cell.getValue()}</span>
  @endfor
@endif
