@param String previous
@param String next
@param String position = ""
@if(!previous.isEmpty() || !next.isEmpty())
  <nav class="pager" aria-label="Pages">
    <span class="muted">${position}</span>
    @if(!previous.isEmpty())<a id="previous" class="button" href="${previous}">Previous</a>@endif
    @if(!next.isEmpty())<a id="next" class="button" href="${next}">Next</a>@endif
  </nav>
@endif
