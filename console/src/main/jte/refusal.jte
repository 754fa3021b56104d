@param dev.composite.console.http.Refusal refusal
@template.parts.document(title = refusal.status().getMessage(), body = @`
  <main class="alone">
    <div class="card">
      <h1>${refusal.status().getMessage()}</h1>
      <p>@template.parts.sentence(refusal.detail())</p>
      @template.parts.problems(refusal.problems(), true)
      <a class="button" href="/">All composites</a>
    </div>
  </main>
`)
