package dev.composite.console.page;

import dev.composite.config.value.Texts;
import dev.composite.console.http.Request;
import dev.composite.console.http.Route;
import dev.composite.host.edit.FileVersions;
import dev.composite.host.edit.FileVersions.Offer;
import dev.composite.host.failure.Refusal;
import dev.composite.host.sample.SourceSample;
import dev.composite.host.workspace.Definitions;
import dev.composite.host.workspace.Summary;
import dev.composite.host.workspace.Tables;
import dev.composite.host.workspace.Trials;
import dev.composite.store.access.Role;
import dev.composite.store.preview.Preview;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The pages that show a saved composite's source, and replace its file once a person has seen what
 * that would do.
 */
public record SourcePages(Tables tables, Definitions definitions, Trials trials) {
  private static final int SOURCE_ROWS = 50;

  public record SourceView(Frame frame, String alias, SourceSample sample, Pager pager) {}

  /**
   * A file, and what has become of a version that was offered in its place.
   *
   * @param readers the ids of all composites that read it
   * @param offer its stamp, or nothing if none is waiting
   */
  public record FileView(
      Frame frame,
      Summary table,
      String name,
      List<String> readers,
      boolean hasPrevious,
      String offer,
      @Nullable Preview preview,
      String message,
      boolean isRefusal) {}

  public List<Route> routes() {
    String table = TablePages.TABLE;
    return List.of(
        Route.get(table + "/source", Role.EDITOR, this::source),
        Route.get(table + "/file", Role.EDITOR, request -> show(request, "", null, "", false)),
        Route.post(table + "/file", Role.EDITOR, this::replace));
  }

  private void source(Request request) {
    Summary table = tables.summary(request.id());
    String alias = request.query("alias");
    int page = (int) request.number("page", 1, 1, SourceSample.ROWS / SOURCE_ROWS);
    SourceSample sample =
        trials.sample(definitions.open(table.id()), alias, (page - 1) * SOURCE_ROWS, SOURCE_ROWS);
    Pager pager =
        Pager.of(
            page, sample.pages(SOURCE_ROWS), number -> Links.source(table.id(), alias, number));
    request.render("source", new SourceView(frame(request, table), alias, sample, pager));
  }

  private void replace(Request request) throws Exception {
    String name = fileName(request);
    FileVersions versions = definitions.fileVersions();
    if (request.field("action").equals("replace")) {
      String gone = "That version is no longer waiting. Choose the file again.";
      Offer offer =
          versions.waiting(name, request.field("offer")).orElseThrow(() -> Refusal.conflict(gone));
      definitions.replaceFile(offer, request.caller().name());
      show(request, "", null, "Replaced " + name + ". The version that it had is kept.", false);
      return;
    }
    try (InputStream content = offered(request, versions.previous(name))) {
      tryOut(request, versions.offer(name, content));
    }
  }

  private static InputStream offered(Request request, Optional<Path> previous) throws IOException {
    if (request.field("action").equals("undo")) {
      return Files.newInputStream(
          previous.orElseThrow(() -> Refusal.conflict("No earlier version is kept.")));
    }
    return request
        .upload("upload")
        .orElseThrow(() -> Refusal.badInput("Choose a file first."))
        .content();
  }

  /** Only an offer that has passed goes on waiting, so no other can be confirmed. */
  private void tryOut(Request request, Offer offer) throws Exception {
    boolean passed = false;
    try {
      Preview preview = trials.previewWith(request.id(), offer);
      if (!preview.hasFailed()) {
        trials.requireReadable(offer);
        passed = true;
      }
      show(request, passed ? offer.stamp() : "", preview, "", false);
    } catch (Refusal refused) {
      show(request, "", null, "Nothing is replaced. " + refused.detail(), true);
    } finally {
      if (!passed) {
        definitions.fileVersions().withdraw(offer);
      }
    }
  }

  private String fileName(Request request) {
    definitions.requireWritable();
    String name = request.query("name");
    if (!definitions.dataFiles().list().contains(name)) {
      throw Refusal.notFound("The workspace has no data file " + Texts.quote(name) + ".");
    }
    return name;
  }

  private void show(
      Request request, String offer, @Nullable Preview preview, String message, boolean isRefusal) {
    Summary table = tables.summary(request.id());
    String name = fileName(request);
    request.render(
        "file",
        new FileView(
            frame(request, table),
            table,
            name,
            definitions.readersOfFile(name),
            definitions.fileVersions().previous(name).isPresent(),
            offer,
            preview,
            message,
            isRefusal));
  }

  private Frame frame(Request request, Summary table) {
    return Frame.still(request, table, Section.SOURCES.address(), tables.stamp());
  }
}
