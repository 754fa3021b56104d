id: order-totals
description: Each order with the sum of its lines. No order is ever seen without them.
window: 1s

sources:
  - {alias: orders, connection: shop, table: orders, read: log}
  - {alias: lines, connection: shop, table: lines, read: log}

join:
  type: left
  match:
    - fields: [orders.id, lines.order_id]

key: [id]
columns:
  - {name: id, from: orders.id}
  - {name: customer, from: orders.customer}
  - {name: lines, rollup: count, from: lines}
  - {name: total, rollup: sum, formula: lines.quantity * lines.price}

bound:
  - {connection: shop, table: order_totals}

tests:
  - name: an order has the sum of its lines
    given:
      orders: [{id: 1, customer: Ash}]
      lines:
        - {order_id: 1, quantity: 2, price: 4.5}
        - {order_id: 1, quantity: 1, price: 3}
    expect:
      rows: [{id: 1, lines: 2, total: 12}]
