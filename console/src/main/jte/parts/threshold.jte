@param dev.composite.console.page.Editor editor
@param String name
@param String label
@param String usual
<div>
  <label>${label} <input id="${name}" name="${name}" value="${editor.draft().text().tree().mapping("gate").text(name)}" placeholder="${usual}" inputmode="decimal"></label>
  @template.parts.problems(editor.problemsAt(dev.composite.config.definition.Place.of("gate").at(name)))
</div>
