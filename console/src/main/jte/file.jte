@import dev.composite.console.page.Grid
@import dev.composite.console.page.Links
@import dev.composite.console.page.SourcePages
@param SourcePages.FileView view
!{var preview = view.preview(); String address = Links.file(view.table().id(), view.name());}
@template.parts.layout(frame = view.frame(), content = @`
  @if(!view.message().isEmpty())<p class="notice ${view.isRefusal() ? "bad" : "good"}" role="status">@template.parts.sentence(view.message())</p>@endif
  @if(preview != null)
    <form class="card" method="post" action="${address}">
      @template.parts.formToken(view.frame().caller())
      <input type="hidden" name="offer" value="${view.offer()}">
      <h2>Nothing is replaced yet</h2>
      @if(preview.hasFailed())
        <p class="notice bad">This version cannot take the place of ${view.name()}, for the reasons below. Choose another.</p>
      @else
        @if(preview.changes().removed() > preview.activity().rows())<p class="notice bad">It would remove most of the table's rows.</p>@endif
        @if(view.readers().size() > 1)<p>${String.join(", ", view.readers())} all read this file. The preview is of ${view.table().id()}.</p>@endif
        <div class="actions">
          <button class="primary" name="action" value="replace">Replace ${view.name()}</button>
          <a class="button" href="${address}">Keep the file as it is</a>
        </div>
      @endif
    </form>
    @template.parts.preview(preview, new Grid(preview.columns(), preview.firstRows(), false, Grid.displaysOf(view.table().file())))
  @endif
  <form class="card" method="post" action="${address}" enctype="multipart/form-data">
    @template.parts.formToken(view.frame().caller())
    <h2>Replace ${view.name()}</h2>
    <p class="muted">You see what would change before anything does.</p>
    <div class="row">
      <label class="grow">New version of ${view.name()} <input type="file" name="upload" required></label>
      <button name="action" value="try">See what would change</button>
      @if(view.hasPrevious())<button name="action" value="undo" formnovalidate>Go back to the previous version</button>@endif
    </div>
  </form>
`)
