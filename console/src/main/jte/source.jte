@import dev.composite.console.page.*
@param EditorPages.SourceView view
!{String id = view.table().id();}
@template.parts.layout(frame = view.frame(), content = @`
  <h2>Rows of ${view.alias()}</h2>
  @if(view.sample().problem().isEmpty())
    <p class="muted">${view.sample().describe()}</p>
    @template.parts.grid(Grid.of(view.sample()))
    @template.parts.pager(
      view.page() > 1 ? Links.source(id, view.alias(), view.page() - 1) : "",
      view.page() < view.pages() ? Links.source(id, view.alias(), view.page() + 1) : "",
      "Page " + view.page() + " of " + view.pages())
  @else
    <p class="notice bad">@template.parts.sentence(view.sample().problem())</p>
  @endif
`)
