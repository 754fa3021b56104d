package dev.composite.job.poll;

import dev.composite.config.value.Numbers;
import dev.composite.config.value.Times;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueJson;
import dev.composite.spi.RawRecord;
import dev.composite.spi.RecordSource;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/**
 * Gives rows' {@code updatedAt} as numbers that can be compared: a moment is its seconds since
 * 1970.
 */
record RowTimes(RecordSource origin, RecordSource.Cursor cursor) {
  /** Empty for a row that has no time, or one in the future, which tells nothing of its age. */
  Optional<BigDecimal> of(RawRecord row) {
    return Optional.of(row)
        .filter(any -> row.problem() == null && !origin.cursorField().isEmpty())
        .map(any -> row.value(origin.cursorField()))
        .flatMap(this::asNumber)
        .filter(any -> cursor.timeInTheFuture(row).isEmpty());
  }

  BigDecimal of(LatestRow latest) {
    return asNumber(ValueJson.parseArray(latest.time()).get(0)).orElseThrow();
  }

  String written(RawRecord row) {
    return ValueJson.array(List.of(row.value(origin.cursorField())));
  }

  private Optional<BigDecimal> asNumber(Value time) {
    BigDecimal number = Numbers.read(time);
    ZoneId zone = origin.reading().zone();
    if (number != null || Times.read(time, zone) == null) {
      return Optional.ofNullable(number);
    }
    Instant moment = Times.require(time, zone).toInstant();
    return Optional.of(
        BigDecimal.valueOf(moment.getEpochSecond()).add(BigDecimal.valueOf(moment.getNano(), 9)));
  }
}
