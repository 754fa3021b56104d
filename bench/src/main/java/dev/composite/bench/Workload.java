package dev.composite.bench;

import java.util.List;
import java.util.SplittableRandom;
import org.apache.flink.api.java.typeutils.RowTypeInfo;
import org.apache.flink.types.Row;

/**
 * A table, as a definition and as SQL, and the changes to its sources.
 *
 * @param definition all but its id and its sources
 * @param shuffles for each feed, the fields that its rows are keyed by after their id
 */
record Workload(
    String name, List<Feed> feeds, String definition, String sql, List<List<Integer>> shuffles) {
  static final long USUAL_CHANGES = 760_000;

  private static final double CHANGES_A_ROW = 1.35;
  private static final int ORDERS_A_CUSTOMER = 20;
  private static final RowTypeInfo CUSTOMER = Feed.type("id", "name*");
  private static final RowTypeInfo ORDER = Feed.type("id", "customer", "product", "amount");
  private static final String ROLLUP =
      """
      join: {type: left, match: [{fields: [customers.id, orders.customer]}]}
      key: [id]
      columns:
        - {name: id, from: customers.id}
        - {name: name, from: customers.name}
        - {name: total, rollup: sum, from: orders.amount}
        - {name: orders, rollup: count, from: orders}
        - {name: least, rollup: min, from: orders.amount}
        - {name: most, rollup: max, from: orders.amount}
        - {name: products, rollup: count-distinct, from: orders.product}
      """;
  private static final String ROLLUP_SQL =
      """
      SELECT id, name, total, orders, lowest, highest, products FROM customers LEFT JOIN (
        SELECT customer, SUM(amount) AS total, COUNT(*) AS orders, MIN(amount) AS lowest, MAX(amount) AS highest,
          COUNT(DISTINCT product) AS products FROM orders GROUP BY customer) ON customer = id
      """;

  /** With it, the hottest of some 27,000 keys has a tenth of the rows. */
  private static final double ZIPF_EXPONENT = 1.09;

  long changes() {
    return feeds.stream().mapToLong(feed -> feed.rows() + feed.changes()).sum();
  }

  static Workload star(long changes) {
    long rows = (long) (changes / CHANGES_A_ROW / 3);
    RowTypeInfo type = Feed.type("id", "code*", "figure");
    List<Feed> feeds =
        List.of(
            Feed.of(
                "accounts",
                type,
                rows,
                (id, random) -> Row.of(id, "Account-" + id, random.nextLong(1_000_000))),
            Feed.of(
                "plans",
                type,
                rows,
                (id, random) -> Row.of(id, " ACCOUNT-" + id, random.nextLong(1_000_000))),
            Feed.of(
                "scores",
                type,
                rows,
                (id, random) -> Row.of(id, "account-" + id + " ", random.nextLong(1_000_000))));
    return new Workload(
        "star",
        feeds,
        """
        join: {type: left, match: [{fields: [accounts.code, plans.code, scores.code]}]}
        key: [code]
        columns:
          - {name: code, from: accounts.code}
          - {name: balance, from: accounts.figure}
          - {name: plan, from: plans.figure}
          - {name: score, from: scores.figure}
        """,
        """
        SELECT a.code, a.figure AS balance, p.figure AS planned, s.figure AS score
        FROM (SELECT *, LOWER(TRIM(code)) AS folded FROM accounts) a
        LEFT JOIN (SELECT *, LOWER(TRIM(code)) AS folded FROM plans) p ON a.folded = p.folded
        LEFT JOIN (SELECT *, LOWER(TRIM(code)) AS folded FROM scores) s ON a.folded = s.folded
        """,
        List.of(List.of(1, 0), List.of(1, 0), List.of(1, 0)));
  }

  static Workload rollup(long changes) {
    long customers = customersFor(changes);
    return rolledUp(
        "rollup",
        customers,
        Feed.of(
            "orders",
            ORDER,
            customers * ORDERS_A_CUSTOMER,
            (id, random) -> order(id, random.nextLong(customers), random)));
  }

  static Workload skew(long changes) {
    long customers = customersFor(changes);
    double tail = Math.pow(customers + 1.0, 1 - ZIPF_EXPONENT);
    return rolledUp(
        "skew",
        customers,
        Feed.of(
            "orders",
            ORDER,
            customers * ORDERS_A_CUSTOMER,
            (id, random) ->
                order(
                    id,
                    (long) Math.pow(1 + random.nextDouble() * (tail - 1), 1 / (1 - ZIPF_EXPONENT))
                        - 1,
                    random)));
  }

  /** Four lines an order, and ten orders a customer. Every update moves its row to another key. */
  static Workload chain(long changes) {
    long customers = (long) (changes / CHANGES_A_ROW / 51) + 1;
    long orders = customers * 10;
    List<Feed> feeds =
        List.of(
            Feed.of(
                "lines",
                Feed.type("id", "sale", "quantity"),
                orders * 4,
                (id, random) -> Row.of(id, random.nextLong(orders), random.nextLong(100))),
            Feed.of(
                "orders",
                Feed.type("id", "customer"),
                orders,
                (id, random) -> Row.of(id, random.nextLong(customers))),
            customers(customers));
    return new Workload(
        "chain",
        feeds,
        """
        join: {type: inner, match: [{fields: [lines.sale, orders.id]}, {fields: [orders.customer, customers.id]}]}
        key: [id]
        columns:
          - {name: id, from: lines.id}
          - {name: quantity, from: lines.quantity}
          - {name: sale, from: orders.id}
          - {name: name, from: customers.name}
        """,
        """
        SELECT l.id, l.quantity, o.id AS sale, c.name
        FROM `lines` l JOIN orders o ON l.sale = o.id JOIN customers c ON o.customer = c.id
        """,
        List.of(List.of(1, 2, 0), List.of(0, 1), List.of(0)));
  }

  /**
   * Orders in groups of a size. Then each change adds the smallest order yet, or removes its
   * group's largest.
   */
  static Workload groups(long orders, long groupSize, boolean removes) {
    long customers = orders / groupSize;
    Feed.Maker descending = (id, random) -> Row.of(id, id % customers, id, -id);
    return rolledUp(
        "groups",
        customers,
        new Feed(
            "orders",
            ORDER,
            orders,
            orders / 5,
            descending,
            (number, random) ->
                removes ? Feed.removal(number, ORDER) : descending.make(orders + number, random)));
  }

  /** Two sources that are only rolled up, each with its rows under so many keys. */
  static Workload twoRolledUp(long rows, long keys) {
    Feed.Maker row = (id, random) -> order(id, id % keys, random);
    return new Workload(
        "two rolled up",
        List.of(
            new Feed("orders", ORDER, rows, 0, row, row),
            new Feed("payments", ORDER, rows, 0, row, row)),
        """
        join: {match: [{fields: [orders.customer, payments.customer]}]}
        columns:
          - {name: id, from: orders.customer}
          - {name: ordered, rollup: sum, from: orders.amount}
          - {name: paid, rollup: sum, from: payments.amount}
        """,
        "",
        List.of());
  }

  private static Workload rolledUp(String name, long customers, Feed orders) {
    return new Workload(
        name,
        List.of(customers(customers), orders),
        ROLLUP,
        ROLLUP_SQL,
        List.of(List.of(0, 0), List.of(1, 1)));
  }

  private static long customersFor(long changes) {
    return (long) (changes / CHANGES_A_ROW / (ORDERS_A_CUSTOMER + 1)) + 1;
  }

  private static Feed customers(long count) {
    return Feed.of(
        "customers",
        CUSTOMER,
        count,
        (id, random) -> Row.of(id, "Customer " + random.nextInt(1_000_000)));
  }

  private static Row order(long id, long customer, SplittableRandom random) {
    return Row.of(id, customer, random.nextLong(50), 1 + random.nextLong(100_000));
  }
}
