package dev.composite.spi;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FurtherPagesTest {
  private static final long RECORDS_GIVEN = 25;

  @ParameterizedTest
  @CsvSource({
    "has_more, true, `has_more` is true",
    "isLast, false, `isLast` is false",
    "@odata.nextLink, https://example.com/?token=t0ken, `@odata.nextLink` leads to another",
    "meta.total_pages, 3, `meta.total_pages` is 3",
    "X-Total-Count, 26, `X-Total-Count` is 26",
    "Content-Range, items 0-24/319, `Content-Range` is 319"
  })
  void aSignOfAnotherPageIsToldWithoutItsLink(String name, String value, String sign) {
    assertThat(signOf(true, Map.of(name, value))).contains(sign);
  }

  @ParameterizedTest
  @CsvSource({
    "has_more, false",
    "next, null",
    "X-Total-Count, 25",
    "Content-Range, bytes 0-99/319"
  })
  void aLastPageHasNone(String name, String value) {
    assertThat(signOf(true, Map.of(name, value))).isEmpty();
  }

  @Test
  void aBareTotalIsACountOnlyInAReply() {
    assertThat(signOf(true, Map.of("total", "900"))).contains("`total` is 900");
    assertThat(signOf(false, Map.of("total", "900"))).isEmpty();
    assertThat(signOf(true, Map.of("total", "900", "currency", "EUR"))).isEmpty();
  }

  private static Optional<String> signOf(boolean isDownload, Map<String, String> fields) {
    FurtherPages pages = new FurtherPages(isDownload);
    fields.forEach(pages::see);
    return pages.sign(RECORDS_GIVEN);
  }
}
