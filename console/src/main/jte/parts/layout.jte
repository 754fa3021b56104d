@import dev.composite.console.page.Frame
@param Frame frame
@param gg.jte.Content content
!{boolean live = !frame.refresh().isEmpty() && !frame.tab().edits();}
@template.parts.document(title = frame.title(), body = @`
  <a class="skip" href="#content">Skip to the content</a>
  <header class="bar">
    <a class="brand" href="/"><img src="/assets/icon.svg" alt="" width="22" height="22">Composite Tables</a>
    <form method="post" action="/sign-out">
      @template.parts.formToken(frame.caller())
      <span class="muted">${frame.caller().name()} · ${frame.caller().role().label()}</span>
      <button class="link">Sign out</button>
    </form>
  </header>
  <p id="offline" class="notice bad" role="alert" hidden>The server does not answer, or has refused that. This page may be out of date.</p>
  <main id="page">
    @if(live)
      <div hx-get="${frame.refresh()}" hx-trigger="every 2s" hx-select="#page" hx-target="#page" hx-swap="outerHTML"></div>
    @endif
    @if(frame.table() != null)
      @template.parts.head(frame)
    @endif
    <div id="content">${content}</div>
  </main>
`)
