@param boolean refused
@template.parts.document(title = "Sign in", body = @`
  <main class="alone">
    <form id="sign-in" class="card" method="post" action="/sign-in">
      <h1 class="brand"><img src="/assets/icon.svg" alt="" width="28" height="28">Composite Tables</h1>
      @if(refused)<p class="notice bad" role="alert">That token is not valid here.</p>@endif
      <label>Token <input name="token" type="password" autocomplete="current-password" required autofocus></label>
      <p class="muted">The server prints one when it starts, and <code>composite token create</code> makes more.</p>
      <button class="primary">Sign in</button>
    </form>
  </main>
`)
