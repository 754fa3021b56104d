@param java.util.List<dev.composite.config.definition.Problem> problems
@param boolean withLines = false
@for(var problem : problems)
  <p class="problem ${problem.code().isWarning() ? "held" : "bad"}">@if(withLines)Line ${problem.line()}: @endif@template.parts.sentence(problem.message())</p>
@endfor
