package dev.composite.console.api;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.composite.config.definition.ConnectionDefinition;
import dev.composite.config.table.SourceSample;
import dev.composite.config.value.Texts;
import dev.composite.config.value.ValueJson;
import dev.composite.config.workspace.DefinitionFile;
import dev.composite.console.edit.DefinitionText;
import dev.composite.console.edit.SourcesForm;
import dev.composite.console.export.PreviewJson;
import dev.composite.console.export.ProblemJson;
import dev.composite.console.export.SampleJson;
import dev.composite.console.http.Refusal;
import dev.composite.console.http.Request;
import dev.composite.console.http.Route;
import dev.composite.console.service.Definitions;
import dev.composite.console.service.Draft;
import dev.composite.store.Role;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.util.List;

/** The routes that read, try and change definitions. */
public final class DefinitionApi {
  private static final String YAML = "The definition's text.";
  private static final int SOURCE_ROWS = 100;

  private final Definitions definitions;

  public DefinitionApi(Definitions definitions) {
    this.definitions = definitions;
  }

  public List<Route> routes() {
    String table = TableApi.TABLE;
    return List.of(
        Route.get(
                table,
                Role.VIEWER,
                request ->
                    reply(request, definitions.open(request.id()), definitions.find(request.id())))
            .does("A definition's `yaml`, its `revision`, and its `problems` and `warnings`."),
        Route.of(HandlerType.PUT, table, Role.EDITOR, this::save)
            .does(
                "Saves a definition. It answers 409 if the file has changed since that revision,"
                    + " and 422 with `problems` if it is invalid.")
            .takes(".yaml", YAML)
            .takes(
                ".revision",
                "That of the text which was edited. Leave it out to create a composite."),
        Route.of(HandlerType.DELETE, table, Role.EDITOR, this::delete)
            .does("Removes a definition and all that is stored for it."),
        Route.post(table + "/validate", Role.EDITOR, this::validate)
            .does("Lists the problems of a draft, and saves nothing.")
            .takes(".yaml", YAML),
        Route.post(table + "/preview", Role.OPERATOR, this::preview)
            .does("What a build would make and change. After 10 in 5 minutes it answers 429.")
            .takes(
                ".yaml",
                "A draft to preview in place of the saved definition. It needs the role editor."),
        Route.get(table + "/sources/{alias}", Role.EDITOR, this::source)
            .does("A source's `fields` from its first 5,000 rows, and 100 of those `rows`.")
            .takes("page", "From 1."),
        Route.get(TableApi.ROOT + "/connections", Role.EDITOR, this::connections)
            .does("The `connections`, by name, kind and role only."),
        Route.get(TableApi.ROOT + "/connections/{connection}", Role.EDITOR, this::contents)
            .does("The `names` of a source connection's tables or topics."),
        Route.get(TableApi.ROOT + "/files", Role.EDITOR, this::files)
            .does("The workspace's data `files`."),
        Route.of(HandlerType.PUT, TableApi.ROOT + "/files/{name}", Role.EDITOR, this::upload)
            .does("Writes the request's body as a data file, in place of any of that name."));
  }

  private void save(Request request) throws IOException {
    Draft draft =
        new Draft(
            request.id(),
            new DefinitionText(yaml(request)),
            request.property("revision").orElse(""));
    Draft saved = definitions.save(draft);
    request.context().status(draft.isNew() ? HttpStatus.CREATED : HttpStatus.OK);
    reply(request, saved, definitions.find(request.id()));
  }

  private void delete(Request request) throws Exception {
    definitions.delete(request.id());
    request.context().status(HttpStatus.NO_CONTENT);
  }

  private void validate(Request request) {
    request.reply(
        ProblemJson.of(
            request.id(), definitions.checkWithFields(draft(request)).problems().inLineOrder()));
  }

  private void preview(Request request) throws Exception {
    boolean hasDraft = request.property("yaml").isPresent();
    if (hasDraft && !request.caller().edits()) {
      throw new Refusal(HttpStatus.FORBIDDEN, "Previewing a draft needs the role editor.");
    }
    request.reply(
        PreviewJson.of(
            request.id(),
            definitions.preview(hasDraft ? draft(request) : definitions.open(request.id()))));
  }

  private void source(Request request) {
    String alias = request.context().pathParam("alias");
    if (!SourcesForm.aliases(definitions.open(request.id()).text().tree()).contains(alias)) {
      throw Refusal.notFound("There is no source " + Texts.quote(alias) + ".");
    }
    int page = (int) request.number("page", 1, 1, SourceSample.ROWS / SOURCE_ROWS);
    SourceSample sample =
        definitions.sample(
            definitions.open(request.id()), alias, (page - 1) * SOURCE_ROWS, SOURCE_ROWS);
    if (!sample.problem().isEmpty()) {
      throw Refusal.conflict(sample.problem());
    }
    ObjectNode json = SampleJson.of(request.id(), alias, sample);
    ArrayNode rows = json.putArray("rows");
    sample
        .rows()
        .forEach(
            row ->
                rows.addRawValue(
                    new RawValue(
                        ValueJson.plainObject(
                            List.copyOf(row.keySet()), List.copyOf(row.values())))));
    request.reply(json);
  }

  private void connections(Request request) {
    ObjectNode json = TableApi.object();
    ArrayNode list = json.putArray("connections");
    definitions
        .workspace()
        .connections()
        .forEach(
            (name, connection) ->
                list.addObject()
                    .put("name", name)
                    .put("kind", connection.kind())
                    .put("source", connection.mayBe(ConnectionDefinition.Role.SOURCE))
                    .put("target", connection.mayBe(ConnectionDefinition.Role.TARGET)));
    request.reply(json);
  }

  private void contents(Request request) {
    ObjectNode json = TableApi.object();
    definitions
        .contentsOf(request.context().pathParam("connection"))
        .forEach(json.putArray("names")::add);
    request.reply(json);
  }

  private void files(Request request) {
    ObjectNode json = TableApi.object();
    definitions.dataFiles().list().forEach(json.putArray("files")::add);
    request.reply(json);
  }

  private void upload(Request request) throws IOException {
    request.reply(
        TableApi.object()
            .put(
                "file",
                definitions.upload(
                    request.context().pathParam("name"),
                    request.context().req().getInputStream(),
                    true)));
  }

  private Draft draft(Request request) {
    DefinitionFile saved = definitions.all().get(request.id());
    return new Draft(
        request.id(),
        new DefinitionText(yaml(request)),
        saved == null ? "" : definitions.revisionOf(saved));
  }

  private static String yaml(Request request) {
    return request
        .property("yaml")
        .orElseThrow(() -> Refusal.badRequest("Send the definition as the body's `yaml`."));
  }

  private static void reply(Request request, Draft draft, DefinitionFile file) {
    request.reply(
        ProblemJson.of(draft.id(), file.problems().inLineOrder())
            .put("file", file.fileName())
            .put("yaml", draft.text().yaml())
            .put("revision", draft.revision()));
  }
}
