# yaml-language-server: $schema=../../docs/composite.schema.json
id: projects-with-revenue
name: Projects with revenue
description: What each project has earned, and what its hours have cost.

sources:
  - {alias: projects, file: projects.csv, key: [code]}
  - {alias: invoices, file: invoices.csv, key: [number]}
  - {alias: hours, file: hours.jsonl, key: [id]}

join:
  type: left
  match:
    - fields: [projects.code, invoices.project, hours.project]

key: [code]
columns:
  - {name: code, from: projects.code}
  - {name: project, from: projects.title}
  - {name: invoices, rollup: count, from: invoices}
  - {name: revenue, rollup: sum, from: invoices.amount}
  - {name: labour, rollup: sum, formula: hours.hours * hours.rate}
  - {name: margin, formula: "revenue - COALESCE(labour, 0)"}
  - {name: budget_used, formula: "ROUND(100 * labour / projects.budget, 1)"}
