@import dev.composite.console.page.Frame
@param Frame frame
@param gg.jte.Content body
<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <%-- Until a new form has settled, the browser would send it itself, and the kept draft would replace the answer. --%>
  <meta name="htmx-config" content='{"allowEval": false, "allowScriptTags": false, "includeIndicatorStyles": false, "historyEnabled": false, "attributesToSettle": [], "defaultSettleDelay": 0}'>
  <title>${frame.title()} · Composite Tables</title>
  <base href="${frame.root()}">
    <link rel="icon" href="assets/icon.svg">
  <link rel="stylesheet" href="assets/console.css">
  <script src="assets/htmx.js" defer></script>
  <script src="assets/console.js" defer></script>
    <script src="assets/fields.js" type="module"></script>
    <script src="assets/drafts.js" type="module"></script>
</head>
<body>
${body}
</body>
</html>
