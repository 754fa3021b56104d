id: customer-totals
name: Customer totals
description: What each customer has ordered, kept current from the shop's database.

# The types are declared so that the bound table gets them even if it is created before any order.
sources:
  - alias: customers
    connection: bus
    topic: shop.public.customers
    format: debezium
    key: [id]
    types: {id: integer, since: date}
  - alias: orders
    connection: bus
    topic: shop.public.orders
    format: debezium
    key: [id]
    types: {placed_at: timestamp}

join:
  type: left
  match:
    - fields: [customers.id, orders.customer_id]

key: [id]
columns:
  - {name: id, from: customers.id}
  - {name: name, from: customers.name}
  - {name: since, from: customers.since}
  - {name: orders, rollup: count, from: orders}
  - {name: revenue, rollup: sum, from: orders.amount}
  - {name: last_order, rollup: max, from: orders.placed_at}

bound:
  - {connection: app, table: customer_totals}
  - {connection: bus, topic: customer-totals, format: upsert}

activity: {connection: bus, topic: customer-totals-activity}
