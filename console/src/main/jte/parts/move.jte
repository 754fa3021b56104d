@param int row
@param int rows
@param String name
<span class="move">
  <button id="up-${row}" name="action" value="up:${row}" aria-label="Move ${name} up" disabled="${row == 0}">↑</button>
  <button id="down-${row}" name="action" value="down:${row}" aria-label="Move ${name} down" disabled="${row == rows - 1}">↓</button>
  <button id="remove-${row}" name="action" value="remove:${row}" aria-label="Remove ${name}">✕</button>
</span>
