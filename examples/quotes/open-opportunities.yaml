id: open-opportunities
name: Open opportunities
description: What the quoting app offers in its pick list.

sources:
  - {alias: deals, file: opportunities.csv, key: [id], types: {amount: number, closes: date}}
  - {alias: accounts, file: accounts.csv, key: [id], unique: true}

join:
  type: inner
  match:
    - fields: [deals.account, accounts.id]

key: [id]
columns:
  - {name: id, from: deals.id}
  - {name: title, from: deals.title}
  - {name: account, from: accounts.name}
  - {name: amount, from: deals.amount}
  - {name: closes, from: deals.closes}

bound:
  - connection: app
    table: opportunities
    map: {crm_id: id, title: title, account: account, amount: amount, closes: closes}
    matchOn: [crm_id]
    defaults: {owner: unassigned}
