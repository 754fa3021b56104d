package dev.composite.store;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.composite.config.value.ValueException;
import dev.composite.store.rows.PublishedRows;
import dev.composite.store.rows.RowPages;
import dev.composite.store.rows.RowQuery;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RowQueryTest extends PublishingJob {
  @Test
  void rowsAreSortedAndPagedInTheOrderOfValues() {
    List<String> ascending =
        List.of(
            "-1" + "0".repeat(400),
            "-10.5",
            "\"-10\"",
            "-0.123",
            "-0.12",
            "0",
            "\" 007\"",
            "9",
            "\"1e1\"",
            "12345678901234567890.1",
            "12345678901234567890.2",
            "{\"date\":\"2026-03-01\"}",
            "\"2026-03-01T10:00:00+02:00\"",
            "{\"timestamp\":\"2026-03-01T09:30:00Z\"}",
            "{\"timestamp\":\"2026-03-01T09:30:00.500Z\"}",
            "\"2026-03-01 05:00-0500\"",
            "\"2026-99-99T99:99\"",
            "\"Z\"",
            "\"\\\\u0000\"",
            "\"a\\u0000'\"",
            "\"" + "long".repeat(400) + "\"",
            "true",
            "\"\uFFFD\"",
            "\"\uD83D\uDE00\"");
    List<String> keys =
        IntStream.range(0, ascending.size())
            .mapToObj(index -> "k" + (index * 7 % ascending.size()))
            .toList();
    IntStream.range(0, keys.size())
        .forEach(index -> put(keys.get(index), "{\"x\":" + ascending.get(index) + "}"));
    put("empty", "{\"y\":1}");
    commit(1);
    fold();
    List<String> expected = new ArrayList<>(keys);

    for (String order : List.of("x", "x:desc")) {
      RowQuery query = RowQuery.ALL.sortedBy(List.of(order));
      List<String> paged = new ArrayList<>();
      RowPages pages = new RowPages(store, "t", 1);
      for (RowPages.StoredPage page = pages.after(null, query).orElseThrow();
          !page.rows().isEmpty();
          page = pages.after(page.places().get(0), query).orElseThrow()) {
        assertThat(pages.numbered(paged.size() + 1L, query).orElseThrow().places())
            .isEqualTo(page.places());
        paged.add(page.places().get(0).key());
      }
      assertThat(paged).isEqualTo(Stream.concat(expected.stream(), Stream.of("empty")).toList());
      Collections.reverse(expected);
    }
  }

  @Test
  void conditionsCompareNumbersByValueAndTextAsItIs() {
    Map.of("a", "9", "b", "\"10.0\"", "c", "\"ten\"", "d", "{\"date\":\"2026-03-01\"}")
        .forEach((key, cell) -> put(key, "{\"x\":" + cell + ",\"y\":1}"));
    put("e", "{\"y\":2}");
    put("f", "{\"X\":11}");
    commit(1);
    fold();

    Map.of(
            "x>9",
            "bf",
            "x=10",
            "b",
            "x!=10",
            "acdef",
            "x=ten",
            "c",
            "x=TEN",
            "",
            "x=",
            "e",
            "x!=,y<=1",
            "abcd",
            "x>=2026-03-01,x<2027-01-01",
            "d",
            "x=' OR 1=1 --",
            "")
        .forEach((where, keys) -> assertThat(keysWhere(where)).as(where).isEqualTo(keys));
    assertThatThrownBy(() -> keysWhere("z=1"))
        .isInstanceOf(ValueException.class)
        .hasMessageContaining("no column \"z\"");
  }

  @Test
  void numbersAreReadAsPeopleTypeThem() {
    publish("0.12", "5", "1000", "1000.5", "-20");

    finds("x >= 1,000.00", "cd");
    finds("x>=1.000,50", "d");
    finds("x=1 000", "c");
    finds("x<$5", "ae");
    finds("x=12%", "a");
    finds("x<>(20)", "abcd");
    finds("x>1.000", "bcd");
    refuses("x>=1,000", "could be 1000 or 1. Type one of those");
    refuses("x=1,000", "could be 1000 or 1.");
    refuses("x>=1k", "`x` has numbers, and \"1k\" is not one");
    refuses("x!=none", "`x` has numbers");
    refuses("x<2026-01-01", "`x` has numbers");
  }

  @Test
  void datesAreReadAsPeopleTypeThem() {
    publish("{\"date\":\"2026-02-10\"}", "{\"date\":\"2026-12-01\"}", "{\"date\":\"2026-12-31\"}");

    finds("x>=31/12/2026", "c");
    finds("x>=1 Dec 2026", "bc");
    finds("x=01.12.2026", "b");
    finds("x<2026-12-1", "a");
    finds("x<=2026-12", "abc");
    finds("x>=2026-12-01T00:00Z", "bc");
    refuses("x>=01/12/2026", "could be 2026-12-01 or 2026-01-12");
    refuses("x>=2026-02-30", "`x` has dates, and \"2026-02-30\" is not one");
    refuses("x>=2026", "`x` has dates");
    refuses("x=yesterday", "`x` has dates");
  }

  @Test
  void aDateStandsForItsWholeDayAmongTimestamps() {
    publish(
        "{\"timestamp\":\"2026-11-30T23:59:59Z\"}",
        "{\"timestamp\":\"2026-12-01T00:00:00Z\"}",
        "{\"timestamp\":\"2026-12-01T18:30:00Z\"}",
        "\"2026-12-01T23:00:00-05:00\"");

    finds("x=2026-12-01", "bc");
    finds("x!=2026-12-01", "ad");
    finds("x<=2026-12-01", "abc");
    finds("x>1 Dec 2026", "d");
    finds("x>=1 Dec 2026 6:30 pm", "cd");
  }

  @Test
  void textThatReadsAsANumberIsComparedInItsColumnsForm() {
    publishTexts("1.250,50", "1.500", "999", "0,5", "n/a");

    finds("x>=1000", "ab");
    finds("x=1500", "b");
    finds("x=1.500", "b");
    finds("x=n/a", "e");
    finds("x!=999", "abde");
    refuses("x>1.400", "could be 1.4 or 1400");
    refuses("x>lots", "`x` has numbers");
  }

  @Test
  void textThatReadsAsADateIsComparedInItsColumnsForm() {
    publishTexts("01/12/2026", "28/02/2026", "2026-12-24");

    finds("x>=2026-12-01", "ac");
    finds("x=01/12/2026", "a");
    refuses("x>=01/12/2026", "could be 2026-12-01 or 2026-01-12");
  }

  @Test
  void cellsThatCouldBeReadInTwoWaysAreOnlyFoundAsTyped() {
    publishTexts("1,000", "2,500", "1000");

    finds("x=1,000", "a");
    finds("x=1000", "c");
    refuses("x>5", "`x` has \"1,000\", which could be 1000 or 1. Give the column a `type`");
  }

  @Test
  void wordsAreComparedAsTheyAreTyped() {
    publishTexts("Ann", "Zoe", "$5", "5", "Bo", "Cy");

    finds("x>=B", "bef");
    finds("x=$5", "c");
    finds("x=1,000", "");
    refuses("x>2026-01-01", "`x` has no dates");
  }

  @Test
  void truthIsReadAsPeopleTypeIt() {
    publish("true", "false");

    finds("x=TRUE", "a");
    finds("x!=yes", "b");
    refuses("x=maybe", "is not true or false");
  }

  @Test
  void aSearchFindsNumbersAndDatesAsPeopleTypeThem() {
    publish("1000.5", "{\"date\":\"2026-12-31\"}", "\"1.000,50\"");

    assertThat(keysOf(RowQuery.searching("1.000,50"))).isEqualTo("ac");
    assertThat(keysOf(RowQuery.searching("31 Dec 2026"))).isEqualTo("b");
  }

  @Test
  void textIsSortedAndPagedAsTheNumbersThatItReadsAs() {
    publishTexts("9,000.00", "12,500.50", "n/a", "999", "(5.00)", "1,000", "1000");
    put("h", "{}");
    commit(2);
    fold();

    assertThat(paged("x")).isEqualTo("edfgabch");
    assertThat(paged("x:desc")).isEqualTo("cbafgdeh");
  }

  @Test
  void textIsSortedAsTheDatesThatItReadsAsUnlessTheyAreInDoubt() {
    publishTexts("01/12/2026", "03/02/2026");
    assertThatThrownBy(() -> paged("x"))
        .hasMessageContaining("`x` has \"01/12/2026\", which could");
    assertThat(keysOf(RowQuery.ALL.orElseBy(List.of("x")))).isEqualTo("ab");

    put("c", "{\"x\":\"15/01/2027\"}");
    commit(2);
    fold();
    assertThat(paged("x")).isEqualTo("bac");
  }

  @Test
  void aWrittenNumberFarIntoALongTableIsSortedByValue() {
    int rows = 20_010;
    for (int row = 0; row < rows; row++) {
      put("k" + (100_000 + row), "{\"x\":\"" + (rows - row) + "\"}");
    }
    put("z", "{\"x\":\"20,005.5\"}");
    commit(1);
    fold();

    List<String> sorted =
        PublishedRows.read(
            store,
            "t",
            RowQuery.ALL.sortedBy(List.of("x")),
            (columns, count, all) -> all.map(row -> row.values().get(0).text()).toList());
    List<String> expected =
        new ArrayList<>(IntStream.rangeClosed(1, rows).mapToObj(String::valueOf).toList());
    expected.add(20_005, "20,005.5");
    assertThat(sorted).isEqualTo(expected);
  }

  @Test
  void anAmountIsNotComparedWithOneInAnotherCurrency() {
    publishTexts("$5", "€5", "$7", "5");

    finds("x=$5.00", "ad");
    finds("x>=€1", "bd");
    finds("x=5", "abd");
    finds("x>5 USD", "c");
    refuses("x>£1", "`x` has no amount in £");
  }

  private String paged(String order) {
    RowQuery query = RowQuery.ALL.sortedBy(List.of(order));
    RowPages pages = new RowPages(store, "t", 1);
    StringBuilder keys = new StringBuilder();
    for (RowPages.StoredPage page = pages.after(null, query).orElseThrow();
        !page.rows().isEmpty();
        page = pages.after(page.places().get(0), query).orElseThrow()) {
      assertThat(pages.numbered(keys.length() + 1L, query).orElseThrow().places())
          .isEqualTo(page.places());
      keys.append(page.places().get(0).key());
    }
    return keys.toString();
  }

  private void publishTexts(String... texts) {
    publish(Stream.of(texts).map(text -> '"' + text + '"').toArray(String[]::new));
  }

  /** The rows have the keys a, b and so on. */
  private void publish(String... cells) {
    for (int index = 0; index < cells.length; index++) {
      put(Character.toString('a' + index), "{\"x\":" + cells[index] + "}");
    }
    commit(1);
    fold();
  }

  private void finds(String condition, String keys) {
    assertThat(keysOf(where(condition))).as(condition).isEqualTo(keys);
  }

  private void refuses(String condition, String message) {
    assertThatThrownBy(() -> keysOf(where(condition)), condition)
        .isInstanceOf(ValueException.class)
        .hasMessageContaining(message);
  }

  private String keysWhere(String conditions) {
    return keysOf(where(conditions.split(",", -1)));
  }

  private static RowQuery where(String... conditions) {
    return new RowQuery("", List.of(conditions), List.of(), "");
  }

  private String keysOf(RowQuery query) {
    return PublishedRows.read(
        store,
        "t",
        query,
        (columns, count, rows) -> rows.map(PublishedRows.PublishedRow::key).collect(joining()));
  }
}
