# A keyed source comes to hold only records without their key.
cramped: true
parallelism: 2
definition: |
  gate: {fanoutHaltThreshold: 0, removalHaltThreshold: 1}
  sources:
    - {alias: s0, file: s0.csv, every: 30ms}
    - {alias: s1, file: s1.json, every: 30ms, key: [id]}
    - {alias: s2, file: s2.csv, every: 30ms}
  union: {dedup: content-hash}
  key: [c0]
  columns:
    - {name: c0, from: g}
steps:
  - files:
      s0.csv: |
        id,k1,k2,k3,g,v,seen,row
        same,1,3,,y,0,2026-02-01,row
        same,2,1,1,y,1.0,2026-02-01,row
        same,2,1,2,x,6,2026-01-01,row
        same,01,,1,z,,2026-02-01,row
        same, 1.0,01, ,y,12,,row
        same,1,,A,x,1.0,2026-01-01,row
        same,a,01,A,y,5,2026-02-01,row
        same,1,1,2,,12,2026-01-01,row
        same,1,3,a,,0.25,2026-01-02,row
      s1.json: |-
        []
      s2.csv: |
        id,k1,k2,k3,g,v,seen,row
        same,1,3, ,y,6,2026-02-01,row
        same,1,a,1,,2,2026-01-01,row
        same,1,01,,,12,2026-01-02,row
        same, ,2,,z,5,2026-01-01,row
        same, ,1,1,x,5,2026-02-01,row
        same,2,3, ,,007,,row
        same,2, , ,X,10,2026-02-01,row
        same,1, 1.0,2,,007,,row
    status: UP_TO_DATE
    rows: ["", "x", "y", "z"]
    entries: {}
  - files:
      s0.csv: |
        id,k1,k2,k3,g,v,seen,row
        same,1,3,,y,0,2026-02-01,row
        same,2,1,1,y,1.0,2026-02-01,row
        same,2,1,2,x,6,2026-01-01,row
        same,01,,1,z,,2026-02-01,row
        same, 1.0,01, ,y,12,,row
        same,a,01,A,y,5,2026-02-01,row
        same,1,1,2,,12,2026-01-01,row
        same,1, ,1,y,6,2026-01-01,row
        same,1,3,a,,0.25,2026-01-02,row
      s1.json: |-
        [{"k1": "1", "k2": "1", "k3": "2", "g": "y", "seen": "2026-01-02", "row": "row"}]
    status: FAILED
    rows: ["", "x", "y", "z"]
    entries:
      SOURCE_UNREADABLE s1: [""]
  - files:
      s0.csv: |
        id,k1,k2,k3,g,v,seen,row
        same, 1.0,3,,y,0,2026-02-01,row
        same,2,1,1,y,1.0,2026-02-01,row
        same,2,2,1,X,6,2026-01-02,row
        same,2,1,2,x,6,2026-01-01,row
        same, 1.0,01, ,y,12,,row
        same,a,01,A,y,5,2026-02-01,row
        same,1,1,2,,12,2026-01-01,row
        same,1, ,1,y,6,2026-01-01,row
        same,1,3,a,,0.25,2026-01-02,row
      s2.csv: |
        id,k1,k2,k3,g,v,seen,row
        same,1,3, ,y,6,2026-02-01,row
        same,1,a,1,,2,2026-01-01,row
        same,1,01,,,12,2026-01-02,row
        same, ,2,,z,5,2026-01-01,row
        same, ,1,1,x,5,2026-02-01,row
        same,2,3, ,,007,,row
        same,2, , ,X,10,2026-02-01,row
        same,1,2,1,x,007,2026-01-01,row
        same,1, 1.0,2,,007,,row
        same, ,1,1,x,5,2026-02-01,row
    status: FAILED
    rows: ["", "X", "y", "z"]
    entries:
      SOURCE_UNREADABLE s1: [""]
  - files:
      s1.json: |-
        [{"id": "r9", "k2": " ", "k3": "3", "g": "x", "v": "1.0", "row": "row"},
        {"id": "r7", "k1": "1", "k2": "a", "k3": "2", "g": "y", "v": "oops", "row": "row"}]
      s2.csv: |
        id,k1,k2,k3,g,v,seen,row
        same,1,3, ,y,6,2026-02-01,row
        same,1,a,1,,2,2026-01-01,row
        same,1,01,,,12,2026-01-02,row
        same, ,2,,z,5,2026-01-01,row
        same, ,1,1,x,5,2026-02-01,row
        same,2,3, ,,007,,row
        same,2, , ,X,10,2026-02-01,row
        same,1,2,1,x,007,2026-01-01,row
        same,1, 1.0,2,,007,,row
    status: UP_TO_DATE
    rows: ["", "X", "y", "z"]
    entries:
      MISSING_FIELD s1seen: [""]
