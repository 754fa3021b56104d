@import dev.composite.console.page.Words
@param dev.composite.config.table.Status status
<span class="status ${Words.tone(status)}">${Words.status(status)}</span>
