package dev.composite.host.workspace;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.composite.config.plan.Plan;
import dev.composite.config.plan.SourcePlan;
import dev.composite.config.table.ActivityCode;
import dev.composite.config.table.Header;
import dev.composite.config.value.Json;
import dev.composite.config.workspace.DefinitionFile;
import dev.composite.config.workspace.Workspace;
import dev.composite.host.edit.DataFiles;
import dev.composite.host.edit.FileVersions.Offer;
import dev.composite.host.edit.YamlMap;
import dev.composite.host.preview.OfferedFile;
import dev.composite.host.sample.Sampler;
import dev.composite.job.record.HeaderCheck;
import dev.composite.job.record.HeaderCheck.LostHeading;
import dev.composite.store.preview.Preview;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * An offered version of a data file, tried on every table that reads the file.
 *
 * @param newNames by headings that have gone, those that the definitions are to read instead
 */
public record Replacement(Trials trials, Offer offer, Map<String, String> newNames) {
  /**
   * What it would do.
   *
   * @param refusals why it cannot take the file's place; none if it can
   * @param lost the headings in use that it may have renamed
   */
  public record ReplacementTrial(
      List<Trial> tables, List<String> refusals, List<LostHeading> lost) {}

  /** If it passes, it may then be {@linkplain #carryOut carried out}. */
  public ReplacementTrial tryOut() throws Exception {
    if (Files.size(offer.path()) == 0) {
      return new ReplacementTrial(List.of(), List.of("It is empty."), List.of());
    }
    String circumstances = circumstances();
    List<Trial> tables = new ArrayList<>();
    List<String> refusals = new ArrayList<>(refusalsOfBrokenDefinitions());
    Map<String, LostHeading> lost = new LinkedHashMap<>();
    if (Set.copyOf(newNames.values()).size() < newNames.size()) {
      refusals.add("One new heading cannot stand for two old ones.");
    }
    for (String id : readers()) {
      Plan saved = requireNonNull(definitions().find(id).plan());
      Map<Integer, List<LostHeading>> bySource = lostHeadings(saved);
      bySource.values().forEach(own -> own.forEach(one -> lost.putIfAbsent(one.was(), one)));
      DefinitionFile file =
          definitions()
              .workspace()
              .withDraft(definitions().find(id).path(), draftOf(id, bySource).text().yaml());
      Plan plan = requireNonNull(file.plan());
      Preview preview =
          trials.preview(OfferedFile.in(plan, offer.name(), offer.path()), file.edition());
      Trial trial = trials.conclude(plan, saved, preview);
      tables.add(trial);
      refusals.addAll(trial.harms());
      refusals.addAll(refusalsOf(plan, preview));
    }
    if (refusals.isEmpty()) {
      definitions().fileVersions().pass(offer, circumstances);
    }
    return new ReplacementTrial(
        tables, refusals.stream().distinct().toList(), List.copyOf(lost.values()));
  }

  /**
   * Whether it has been tried, and has passed, with the file and the definitions as they are now.
   */
  public boolean hasPassed() throws IOException {
    return definitions().fileVersions().hasPassed(offer, circumstances());
  }

  /** Definitions go first, since one that follows a name can most often still read the old file. */
  public void carryOut(String by) throws IOException {
    for (String id : readers()) {
      Plan saved = requireNonNull(definitions().find(id).plan());
      Draft draft = draftOf(id, newNames.isEmpty() ? Map.of() : lostHeadings(saved));
      if (!draft.equals(definitions().open(id))) {
        definitions().save(draft, by);
      }
    }
    definitions().replaceFile(offer, by);
  }

  private String circumstances() throws IOException {
    return Json.write(
        List.of(
            new TreeMap<>(newNames),
            definitions().fileVersions().lastReplacement(offer.name()),
            readers().stream().map(id -> definitions().open(id).revision()).toList()));
  }

  private Draft draftOf(String id, Map<Integer, List<LostHeading>> lost) {
    return definitions()
        .open(id)
        .edit(
            draft ->
                lost.forEach(
                    (source, headings) ->
                        headings.forEach(
                            heading -> follow(heading, draft.mappings("sources").get(source)))));
  }

  private void follow(LostHeading heading, YamlMap source) {
    String now = newNames.get(heading.was());
    if (now != null && heading.choices().contains(now)) {
      YamlMap renames = source.mapping("rename");
      renames.entries().values().remove(heading.field());
      source.set("rename", renames.set(now, now.equals(heading.field()) ? "" : heading.field()));
    }
  }

  /** By the source's index. */
  private Map<Integer, List<LostHeading>> lostHeadings(Plan plan) {
    Plan offered = OfferedFile.in(plan, offer.name(), offer.path());
    Map<Integer, List<LostHeading>> names = new TreeMap<>();
    for (SourcePlan source : plan.sources()) {
      if (DataFiles.isReadBy(offer.name(), source)) {
        Header now = Sampler.headerOf(offered, offered.sources().get(source.index()));
        names.put(
            source.index(),
            new HeaderCheck(plan, source).lostHeadings(Sampler.headerOf(plan, source), now));
      }
    }
    return names;
  }

  /** That another of its sources cannot be read is no fault of this file's. */
  private List<String> refusalsOf(Plan plan, Preview preview) {
    Set<String> others =
        plan.inputs().stream()
            .filter(input -> !DataFiles.isReadBy(offer.name(), input))
            .map(SourcePlan::alias)
            .collect(toSet());
    return preview.activity().errors().stream()
        .filter(error -> error.topic().code().failsTheTable())
        .filter(
            error ->
                error.topic().code() != ActivityCode.SOURCE_UNREADABLE
                    || !others.contains(error.topic().source()))
        .map(
            error ->
                "`%s` would fail. %s"
                    .formatted(
                        plan.id(),
                        error.topic().code() == ActivityCode.SOURCE_UNREADABLE
                            ? error.samples().get(0).detail()
                            : error.message()))
        .toList();
  }

  /** One that has a mistake cannot be previewed, though its last good version may be running. */
  private List<String> refusalsOfBrokenDefinitions() {
    Workspace workspace = definitions().workspace();
    List<String> readers = readers();
    List<String> refusals = new ArrayList<>();
    for (DefinitionFile file : workspace.files()) {
      if (file.id().filter(readers::contains).isEmpty()) {
        file.sources().stream()
            .flatMap(source -> Stream.ofNullable(source.alias()))
            .flatMap(alias -> workspace.sourceAlone(file, alias).map(DefinitionFile::plan).stream())
            .filter(alone -> DataFiles.isReadBy(offer.name(), alone.sources().get(0)))
            .map(alone -> OfferedFile.in(alone, offer.name(), offer.path()))
            .map(
                alone ->
                    new Sampler(alone, alone.sources().get(0), 0, 0)
                        .checkingItsKey()
                        .sample(Optional.empty())
                        .problem())
            .filter(problem -> !problem.isEmpty())
            .forEach(
                problem ->
                    refusals.add("%s could not read it. %s".formatted(file.fileName(), problem)));
      }
    }
    return refusals;
  }

  /** Those that are served here. */
  private List<String> readers() {
    return definitions().readersOfFile(offer.name()).stream()
        .filter(definitions().all()::containsKey)
        .toList();
  }

  private Definitions definitions() {
    return trials.definitions();
  }
}
