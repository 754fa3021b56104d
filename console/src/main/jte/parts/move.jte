@import dev.composite.host.edit.Pointer
@param Pointer item
@param int items
@param String name
<span class="move">
  <button id="up-${item.id()}" name="action" value="up:${item.toString()}" aria-label="Move ${name} up" disabled="${item.position() == 0}">↑</button>
  <button id="down-${item.id()}" name="action" value="down:${item.toString()}" aria-label="Move ${name} down" disabled="${item.position() >= items - 1}">↓</button>
  <button id="remove-${item.id()}" name="action" value="remove:${item.toString()}" aria-label="Remove ${name}">✕</button>
</span>
