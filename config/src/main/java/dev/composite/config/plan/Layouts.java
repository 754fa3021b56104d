package dev.composite.config.plan;

import dev.composite.config.table.TableLayout;
import dev.composite.config.table.TableLayout.Column;
import dev.composite.config.table.TableLayout.ColumnFeed;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.FieldType;
import dev.composite.config.value.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Works out a plan's columns and the sources that feed them. */
public final class Layouts {
  private Layouts() {}

  /** Only under {@code columns: all} do the names depend on the fields that the sources have. */
  public static TableLayout of(Plan plan, List<Schema> schemas) {
    ColumnTypes types = new ColumnTypes(plan, schemas);
    List<List<String>> fieldsOfSources = schemas.stream().map(Schema::names).toList();
    List<Column> declared = new ArrayList<>();
    for (OutputPlan.OutputColumn column : plan.output().columns()) {
      List<ColumnFeed> feeds =
          column.inputs().stream()
              .flatMap(input -> feeds(input, plan, declared))
              .distinct()
              .toList();
      declared.add(new Column(column.name(), feeds, types.of(column, declared)));
    }
    List<Column> published = new ArrayList<>();
    if (!plan.output().allFields()) {
      List<String> names = plan.output().publishedColumns();
      declared.stream().filter(column -> names.contains(column.name())).forEach(published::add);
    } else if (plan.combination() == Plan.Combination.JOIN) {
      published.addAll(prefixed(plan, fieldsOfSources, declared, types));
    } else {
      published.addAll(merged(fieldsOfSources, types));
    }
    Selection.TopRows top = plan.output().selection().top();
    if (top != null && top.rank() != null) {
      List<ColumnFeed> feeds =
          top.by().stream()
              .flatMap(order -> feeds(order.input(), plan, declared))
              .distinct()
              .toList();
      published.removeIf(field -> field.name().equals(top.rank()));
      published.add(new Column(top.rank(), feeds, FieldType.INTEGER));
    }
    return new TableLayout(plan.aliases(), published);
  }

  private static Stream<ColumnFeed> feeds(
      OutputPlan.ColumnInput input, Plan plan, List<Column> earlier) {
    return switch (input.origin()) {
      case COLUMN -> earlier.get(input.index()).feeds().stream();
      case PICK ->
          plan.output().picks().get(input.index()).inputs().stream()
              .map(
                  field ->
                      new ColumnFeed(
                          field.slots().size() == 1
                              ? ColumnFeed.Rule.ALL
                              : ColumnFeed.Rule.FIRST_IN_WINNER,
                          field.sources()));
      case ROLLUP ->
          Stream.of(
              new ColumnFeed(
                  plan.combination().isUnion() ? ColumnFeed.Rule.ALL_IN_ROW : ColumnFeed.Rule.ALL,
                  plan.output().rollups().get(input.index()).sources()));
    };
  }

  private static List<Column> prefixed(
      Plan plan, List<List<String>> fieldsOfSources, List<Column> keyColumns, ColumnTypes types) {
    List<Column> columns = new ArrayList<>();
    for (SourcePlan source : plan.sources()) {
      List<ColumnFeed> feeds = List.of(new ColumnFeed(ColumnFeed.Rule.ALL, 1L << source.index()));
      for (String field : fieldsOfSources.get(source.index())) {
        columns.add(
            new Column(source.alias() + "." + field, feeds, types.ofField(source.index(), field)));
      }
    }
    FieldNames names = new FieldNames(columns.stream().map(Column::name).toList());
    for (Column key : keyColumns) {
      int position = names.find(key.name());
      if (position == FieldNames.ABSENT) {
        columns.add(key);
      } else {
        columns.set(position, new Column(columns.get(position).name(), key.feeds(), key.type()));
      }
    }
    return columns;
  }

  private static List<Column> merged(List<List<String>> fieldsOfSources, ColumnTypes types) {
    List<ColumnFeed> feeds =
        List.of(
            new ColumnFeed(ColumnFeed.Rule.FIRST_IN_WINNER, (1L << fieldsOfSources.size()) - 1));
    return TableLayout.mergeFields(fieldsOfSources).stream()
        .map(field -> new Column(field, feeds, types.ofMerged(field)))
        .toList();
  }
}
