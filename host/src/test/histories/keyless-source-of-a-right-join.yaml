# A keyed source comes to hold only records without their key.
cramped: true
parallelism: 3
definition: |
  gate: {fanoutHaltThreshold: 0, removalHaltThreshold: 1}
  sources:
    - {alias: s0, file: s0.csv, every: 30ms, where: 's0.g <> "z"', unique: true, join: right}
    - {alias: s1, file: s1.csv, every: 30ms, join: right}
    - {alias: s2, file: s2.json, every: 30ms, key: [id], unique: true, join: right}
  join:
    nullPolicy: skip
    match:
      - {fields: [s0.k1, s1.k2], coerce: numeric}
      - {fields: [s1.k3, s2.k2], coerce: numeric}
  key: [c0]
  columns:
    - {name: c0, from: s2.k2}
    - {name: c1, rollup: count, formula: s2.v * s0.v}
    - {name: c2, rollup: max, formula: s0.v * s1.v}
steps:
  - &first
    files:
      s0.csv: |
        id,k1,k2,k3,g,v,seen,row
        same,1,A,3,,0.25,2026-02-01,row
        same,2,, 1.0,x,12,2026-01-01,row
      s1.csv: |
        id,k1,k2,k3,g,v,seen,row
        same,01,01,1,y,,2026-02-01,row
        same, 1.0, ,2,z,oops,2026-02-01,row
        same,2,A,2,x,oops,2026-02-01,row
        same,A,3,1,z,-4,2026-02-01,row
        same,1,1,01,,,2026-01-01,row
        same,1, ,2,x,oops,2026-02-01,row
      s2.json: |-
        [{"id": "r18", "k1": "1", "k2": "A", "k3": "01", "g": "z", "v": "1", "seen": "2026-01-01", "row": "row"}]
    status: UP_TO_DATE
    rows: ["A||"]
    entries:
      EMPTY_KEYS s1: ["", ""]
      INVALID_KEY s1: [""]
      INVALID_KEY s2: [""]
      UNMATCHED_KEYS s0: ["3"]
      UNMATCHED_KEYS s1: ["2"]
      UNMATCHED_KEYS s2: ["1", "2"]
  - files:
      s0.csv: |
        id,k1,k2,k3,g,v,seen,row
      s1.csv: |
        id,k1,k2,k3,g,v,seen,row
        same,2,3, 1.0,y,5,2026-01-02,row
      s2.json: |-
        [{"k1": "1", "k2": "1", "k3": "A", "g": "X", "row": "row"}]
    status: FAILED
    rows: ["A||"]
    entries:
      INVALID_KEY s2: [""]
      SOURCE_UNREADABLE s2: [""]
      UNMATCHED_KEYS s0: ["3"]
      UNMATCHED_KEYS s2: ["1"]
  - *first
