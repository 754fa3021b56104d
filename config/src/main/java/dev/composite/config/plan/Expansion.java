package dev.composite.config.plan;

import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Texts;
import java.io.Serializable;
import java.util.List;

/** How one record of a source becomes several rows. */
public sealed interface Expansion extends Serializable {

  /** Whether the field comes of the expansion, and so is none of the record's own. */
  boolean makes(String field);

  /** Where a row is, by the place of its record and by its position or its field's name. */
  String placeOfRow(String record, String name);

  /** The reverse of {@link #placeOfRow}. */
  String placeOfRecord(String row);

  /** A row for each element of an array. */
  record Unnesting(String array) implements Expansion {
    public static final String POSITION = "_position";
    private static final String IN_A_PLACE = ", element ";

    @Override
    public boolean makes(String field) {
      return field.equals(POSITION) || Texts.fold(field + ".").startsWith(Texts.fold(array + "."));
    }

    @Override
    public String placeOfRow(String record, String position) {
      return record + IN_A_PLACE + position + " of " + array;
    }

    @Override
    public String placeOfRecord(String row) {
      return row.substring(0, row.lastIndexOf(IN_A_PLACE));
    }
  }

  /** A row for each field that is not kept, with its name and its value in two new fields. */
  record Unpivoting(List<String> keep, String name, String value) implements Expansion {
    private static final String IN_A_PLACE = ", under ";

    @Override
    public boolean makes(String field) {
      return new FieldNames(List.of(name, value)).has(field);
    }

    @Override
    public String placeOfRow(String record, String field) {
      return record + IN_A_PLACE + field;
    }

    @Override
    public String placeOfRecord(String row) {
      return row.substring(0, row.indexOf(IN_A_PLACE));
    }
  }
}
