@import dev.composite.formula.FunctionHelp
@import dev.composite.console.page.EditorView
@param EditorView view
<datalist id="completions"></datalist>
@template.forms.hints("formula-names", view.hints.formulaNames())
<details id="formula-help" class="card">
  <summary>Help with formulas</summary>
  <p>Write as in a spreadsheet: <code>IF(orders.amount &gt; 100, "large", "small")</code>. A name with spaces goes in brackets, as in <code>[orders.Unit Price]</code>, and <code>&amp;</code> joins texts.</p>
  <dl class="functions">
    @for(FunctionHelp function : FunctionHelp.ALL)<div data-function="${function.name()}"><dt><code>${function.call()}</code></dt> <dd>${function.meaning()}</dd></div>@endfor
  </dl>
</details>
