@import dev.composite.config.definition.ConnectionDefinition
@import dev.composite.console.edit.*
@param dev.composite.console.page.Editor editor
@param Mapping definition
!{var sources = definition.mappings("sources"); var files = editor.files(); var composites = editor.otherComposites();}
<section class="card">
  <h2>Sources</h2>
  <p class="muted">The first is the main one, and the others are joined to it in this order. A source's key fields tell its rows apart.</p>
  @for(int row = 0; row < sources.size(); row++)
    !{var source = sources.get(row); String origin = SourcesForm.originOf(source);}
    <div class="row">
      <strong class="grow">${origin}</strong>
      <label>Alias <input id="alias-${row}" name="alias-${row}" value="${source.text("alias")}" aria-label="Alias of ${origin}"></label>
      <label>Key fields <input id="key-${row}" name="key-${row}" value="${String.join(", ", source.texts("key"))}" placeholder="Optional" aria-label="Key fields of ${origin}"></label>
      @template.parts.move(row, sources.size(), origin)
    </div>
  @endfor
  @if(sources.isEmpty())<p>None yet. Add one below.</p>@endif
</section>
<section class="card">
  <h2>Add a source</h2>
  <div class="row">
    <label class="grow">Upload a file <input type="file" name="upload"></label>
    <button id="upload" name="action" value="upload">Upload</button>
  </div>
  @if(!files.isEmpty())
    <div class="row">
      <label class="grow">A file in the workspace <select name="new-file">@for(String file : files)<option value="${file}">${file}</option>@endfor</select></label>
      <button id="add-file" name="action" value="add:file">Add file</button>
    </div>
  @endif
  @for(String kind : java.util.List.of("table", "topic", "path"))
    !{var connections = editor.connections(java.util.Map.of("table", "jdbc", "topic", "kafka", "path", "url").get(kind), ConnectionDefinition.Role.SOURCE);}
    @if(!connections.isEmpty())
      <div class="row">
        !{var listing = editor.listing();}
        <label>Connection <select name="new-${kind}-connection">@for(String name : connections)@template.parts.option(name, name, listing.connection())@endfor</select></label>
        @if(connections.contains(listing.connection()) && !listing.names().isEmpty())
          <label class="grow">Its ${kind} <select name="new-${kind}">@for(String name : listing.names())<option value="${name}">${name}</option>@endfor</select></label>
        @else
          <label class="grow">Its ${kind} <input name="new-${kind}"></label>
        @endif
        @if(!kind.equals("path"))<button id="list-${kind}" name="action" value="list:${kind}">List ${kind}s</button>@endif
        <button id="add-${kind}" name="action" value="add:${kind}">Add ${kind}</button>
      </div>
    @endif
  @endfor
  @if(!composites.isEmpty())
    <div class="row">
      <label class="grow">Another composite <select name="new-composite">@for(String id : composites)<option value="${id}">${id}</option>@endfor</select></label>
      <button id="add-composite" name="action" value="add:composite">Add composite</button>
    </div>
  @endif
</section>
