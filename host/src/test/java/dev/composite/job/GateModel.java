package dev.composite.job;

import static java.util.stream.Collectors.joining;

import dev.composite.config.table.Status;
import dev.composite.store.reviews.Review;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * Orders and customers that change at random, and what the gate should make of them, worked out
 * from the rules alone.
 */
final class GateModel {
  static final String DEFINITION =
      """
      sources:
        - {alias: orders, file: orders.csv, key: [id], every: 30ms}
        - {alias: customers, file: customers.csv, key: [id], every: 30ms}
      join: {type: inner, match: [{fields: [orders.code, customers.code]}]}
      columns: [{name: order, from: orders.id}, {name: customer, from: customers.id}]
      gate: {fanoutHaltThreshold: 2, fanoutBurstRows: 1000000, fanoutRowCap: 70, removalHaltThreshold: 0.5}
      """;

  private static final int CAP = 70;
  private static final int ORDERS = 24;

  private final Random random;
  private List<Integer> orders;
  private List<Integer> customers = List.of(0, 1, 2, 3);

  private Set<String> published = Set.of();
  private Status status = Status.NOT_BUILT;
  private BigDecimal threshold = BigDecimal.valueOf(2);
  private Status rejected;
  private long approvedRemovals;

  GateModel(Random random) {
    this.random = random;
    orders = codes(ORDERS, 4);
  }

  /**
   * Changes one source. Rows keep their ids by position, so most changes move rows between keys.
   */
  void change(int source) {
    String before = content(source);
    while (content(source).equals(before)) {
      if (source == 0) {
        orders = codes(random.nextInt(5) == 0 ? 6 : ORDERS, 1 + random.nextInt(4));
      } else {
        customers =
            random.nextInt(3) == 0
                ? List.of(0, 1, 2, 3)
                : codes(3 + random.nextInt(12), 2 + random.nextInt(3));
      }
    }
  }

  String content(int source) {
    List<Integer> codes = source == 0 ? orders : customers;
    return IntStream.range(0, codes.size())
        .mapToObj(id -> id + ",k" + codes.get(id) + "\n")
        .collect(joining("", "id,code\n", ""));
  }

  void decide(Review.Ruling ruling) {
    if (ruling == Review.Ruling.REJECTED) {
      rejected = status;
    } else if (status == Status.PENDING_FANOUT_REVIEW) {
      threshold = ratio().multiply(new BigDecimal("1.25"));
    } else {
      approvedRemovals = removals();
    }
  }

  /** Applies the checks to the sources as they are, and returns the status that follows. */
  Status settle() {
    if (multiplied() > CAP) {
      status = Status.FAILED;
    } else if (ratio().compareTo(threshold) > 0) {
      hold(Status.PENDING_FANOUT_REVIEW);
    } else if (2 * removals() > published.size() && removals() > approvedRemovals) {
      hold(Status.PENDING_REMOVAL_REVIEW);
    } else {
      published = joined();
      status = Status.UP_TO_DATE;
      rejected = null;
      approvedRemovals = 0;
    }
    return status;
  }

  Set<String> published() {
    return published;
  }

  private void hold(Status pending) {
    rejected = rejected == pending ? pending : null;
    status = rejected == null ? pending : Status.REJECTED;
  }

  private Set<String> joined() {
    Set<String> rows = new TreeSet<>();
    for (int order = 0; order < orders.size(); order++) {
      for (int customer = 0; customer < customers.size(); customer++) {
        if (orders.get(order).equals(customers.get(customer))) {
          rows.add(order + "|" + customer);
        }
      }
    }
    return rows;
  }

  private long removals() {
    Set<String> joined = joined();
    return published.stream().filter(row -> !joined.contains(row)).count();
  }

  private BigDecimal ratio() {
    return BigDecimal.valueOf(joined().size())
        .divide(
            BigDecimal.valueOf(Math.max(orders.size(), customers.size())),
            new MathContext(12, RoundingMode.UP));
  }

  private long multiplied() {
    return orders.stream()
        .distinct()
        .mapToLong(
            code -> {
              long left = Collections.frequency(orders, code);
              long right = Collections.frequency(customers, code);
              return right == 0 ? 0 : left * right - Math.max(left, right);
            })
        .sum();
  }

  private List<Integer> codes(int rows, int distinct) {
    return random.ints(rows, 0, distinct).boxed().toList();
  }
}
