@import dev.composite.console.page.*
@param TablePages.EntriesView view
@template.parts.layout(frame = view.frame(), content = @`
  @for(var page : view.pages())
    !{var topic = page.entry().topic(); String id = view.table().id();}
    <section>
      <h2>${Words.topic(topic)} <span class="count ${topic.code().isNote() ? "quiet" : "bad"}">${Words.number(page.entry().count())}</span></h2>
      <p>@template.parts.sentence(page.entry().message())</p>
      <div class="scroll">
        <table>
          <tbody>
            @for(var item : page.items())<tr><td>${item.subject()}</td><td class="muted">${item.detail()}</td></tr>@endfor
          </tbody>
        </table>
      </div>
      @template.parts.pager(
        page.page() > 1 ? Links.entry(id, topic, page.page() - 1) : "",
        page.page() < page.pages() ? Links.entry(id, topic, page.page() + 1) : "",
        "Page " + Words.number(page.page()) + " of " + Words.number(page.pages()))
    </section>
  @endfor
  @if(view.pages().isEmpty())
    <div class="card empty"><h2>Nothing is listed here any more</h2></div>
  @endif
`)
