@import dev.composite.console.page.*
@param TablePages.ReviewView view
!{var review = view.review(); var decision = review.decision(); String id = view.table().id();}
@template.parts.layout(frame = view.frame(), content = @`
  <section class="card">
    <div class="title">
      <h2>Review ${review.number()}</h2>
      <span class="status ${review.isPending() ? "held" : "quiet"}">${Words.phrase(review.state())}</span>
      <span class="muted">opened @template.parts.time(review.openedAt())</span>
    </div>
    @if(!review.isOpen() && view.table().pendingReview().isPresent())
      <p class="notice held">A later review is waiting. <a href="${Links.review(id, view.table().pendingReview().get())}">Open it</a></p>
    @endif
    @template.parts.breach(review.breach())
  </section>

  @if(decision != null)
    <section class="card">
      <h2>${Words.phrase(decision.ruling().name())} by ${decision.by()}</h2>
      <p class="description">${decision.reason()}</p>
      <p class="muted">@template.parts.time(decision.time())</p>
    </section>
  @elseif(review.isPending())
    <form class="card" method="post" action="${Links.review(id, review)}">
      <h2>Decide</h2>
      <p class="muted">If the data is wrong, mend it at its source: this review then closes by itself, and no app sees these rows.</p>
      @if(view.frame().caller().operates())
        @template.parts.formToken(view.frame().caller())
        <label>Reason <textarea id="reason" name="reason" rows="2" maxlength="2000" hx-preserve></textarea></label>
        <div class="actions">
          <button id="approve" class="primary" name="action" value="approve">Approve</button>
          <button id="reject" class="danger" name="action" value="reject">Reject</button>
        </div>
      @else
        <p>Deciding needs the role operator.</p>
      @endif
    </form>
  @endif

  @if(!review.samples().isEmpty())
    <section>
      <h2>Some of the held changes</h2>
      @template.parts.changes(review.samples())
    </section>
  @endif
`)
