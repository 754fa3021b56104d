@import dev.composite.console.page.Links
@import dev.composite.console.page.TablePages
@import dev.composite.console.page.Words
@param TablePages.ListView view
@template.parts.layout(frame = view.frame(), content = @`
  <div class="title spread">
    <h1>Composites</h1>
    @if(view.canAdd())<a id="add" class="button primary" href="new">Add composite</a>@endif
  </div>
  @for(var table : view.tables())
    @if(table.pendingReview().isPresent())
      <p class="notice held"><strong>${table.name()}</strong> is waiting for a decision. <a href="${Links.review(table.id(), table.pendingReview().get())}">Review</a></p>
    @endif
  @endfor
  @if(view.tables().isEmpty())
    <div class="card empty">
      <h2>No composites yet</h2>
      <p class="muted">A composite joins files, tables and topics into one table, and keeps it up to date.</p>
    </div>
  @else
    <div class="scroll">
      <table class="list">
        <thead>
          <tr><th>Name</th><th class="number wide">Sources</th><th class="number wide">Rows</th><th>Status</th><th class="wide">Last updated</th><th>Activity</th></tr>
        </thead>
        <tbody>
          @for(var table : view.tables())
            <tr>
              <td><a id="table-${table.id()}" href="${Links.table(table.id())}"><strong>${table.name()}</strong></a><br><span class="muted">${table.id()}</span></td>
              <td class="number wide">${table.file().sources().size()}</td>
              <td class="number wide">${Words.number(table.activity().rows())}</td>
              <td>@template.parts.standing(table.activity()) @if(!table.isValid())<span class="status bad">Invalid definition</span>@endif</td>
              <td class="wide">@if(table.updatedAt().isPresent())@template.parts.time(table.updatedAt().get())@else<span class="muted">Never</span>@endif</td>
              <td>@if(!table.activity().entries().isEmpty())<a href="${Links.table(table.id())}/activity">@template.parts.count(table.activity())</a>@endif</td>
            </tr>
          @endfor
        </tbody>
      </table>
    </div>
  @endif
`)
