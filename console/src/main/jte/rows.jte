@import dev.composite.config.value.Texts
@import dev.composite.console.page.*
@param TablePages.RowsView view
@template.parts.layout(frame = view.frame(), content = @`
  @if(view.table().updatedAt().isEmpty())
    <div class="card empty">
      <h2>Nothing is published yet</h2>
      <p class="muted">Rows appear here once the first build is done. Activity says what is in the way, if anything.</p>
    </div>
  @else
    <div class="toolbar">
      <p><strong>${Texts.count(view.table().activity().rows(), "row")}</strong> <span class="muted">· computed @template.parts.time(view.table().updatedAt().get())</span></p>
      <form role="search" action="${Links.table(view.table().id())}">
        <input id="search" type="search" name="search" value="${view.search()}" placeholder="Search every column" aria-label="Search every column" hx-preserve>
        @if(view.grid().fullText())<input type="hidden" name="text" value="full">@endif
        <button id="find">Search</button>
      </form>
      <a id="other-text" class="button" href="${view.otherText()}">${view.grid().fullText() ? "Compact text" : "Full text"}</a>
      <a id="download" class="button" href="${view.download()}">Download CSV</a>
    </div>
    @if(view.grid().rows().isEmpty())
      <div class="card empty"><h2>${view.search().isEmpty() ? "No rows" : "No row has that text"}</h2></div>
    @else
      @template.parts.grid(view.grid())
      @template.parts.pager(view.previous(), view.next())
    @endif
  @endif
`)
