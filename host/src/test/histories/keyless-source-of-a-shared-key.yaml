# A keyed source comes to hold only records without their key, which its `where` leaves out.
cramped: true
parallelism: 3
definition: |
  gate: {fanoutHaltThreshold: 0, removalHaltThreshold: 1}
  sources:
    - {alias: s0, file: s0.csv, every: 30ms, join: inner}
    - {alias: s1, file: s1.json, every: 30ms, updatedAt: seen, where: 's1.g <> "z"', unique: true, join: right}
    - {alias: s2, file: s2.csv, every: 30ms, key: [id], join: right}
    - {alias: s3, file: s3.json, every: 30ms, key: [id], where: 's3.g <> "z"', join: right}
  join:
    nullPolicy: skip
    match:
      - {fields: [s0.k1, s1.k1, s2.k3, s3.k2], coerce: string}
  key: [c0]
  columns:
    - {name: c0, from: s3.k2}
    - {name: c1, formula: s2.v * 2}
steps:
  - files:
      s0.csv: |
        id,k1,k2,k3,g,v,seen,row
        same,2,1,A,x,007,2026-01-01,row
      s1.json: |-
        [{"id": "same", "k1": "a", "k2": "1", "k3": " 1.0", "g": "y", "v": "6", "seen": "2026-01-01", "row": "row"},
        {"id": "same", "k1": "1", "k2": "2", "k3": "1", "g": "y", "v": "6", "row": "row"},
        {"id": "same", "k1": "1", "k2": "2", "k3": "1", "g": "X", "v": "3", "seen": "2026-02-01", "row": "row"},
        {"id": "same", "k1": "1", "k2": "2", "k3": "2", "g": "X", "v": "5", "seen": "2026-01-02", "row": "row"},
        {"id": "same", "k2": "3", "k3": "1", "g": "y", "seen": "2026-02-01", "row": "row"},
        {"id": "same", "k1": "1", "k2": "2", "k3": "2", "g": "X", "v": "5", "seen": "2026-01-02", "row": "row"}]
      s2.csv: |
        id,k1,k2,k3,g,v,seen,row
        r10,A,2,1,y,10,2026-01-01,row
        r1,2,2,,X,,2026-02-01,row
        r2,a, 1.0,1,z,6,2026-01-02,row
        r9,a,2,1,X,-4,,row
        r3,1,2,A,z,1.0,2026-01-01,row
        r4, ,01,1,x,2,,row
        r5,2,1,1,x,,2026-02-01,row
      s3.json: |-
        [{"id": "r13", "k1": "1", "k2": "2", "k3": "1", "g": "z", "v": "0.25", "seen": "2026-01-02", "row": "row"}]
    status: UP_TO_DATE
    rows: []
    entries:
      EMPTY_KEYS s1: [""]
      EMPTY_KEYS s2: [""]
      KEY_NOT_UNIQUE s1: ["1"]
      UNMATCHED_KEYS s0: ["1", "a"]
      UNMATCHED_KEYS s1: ["2"]
      UNMATCHED_KEYS s2: ["2"]
      UNMATCHED_KEYS s3: ["1", "2", "a"]
  - files:
      s0.csv: |
        id,k1,k2,k3,g,v,seen,row
        same, 1.0, ,3,X,0.25,2026-01-02,row
        same,1,2,01,y,,2026-02-01,row
        same,1,2,1,x,007,,row
      s2.csv: |
        id,k1,k2,k3,g,v,seen,row
      s3.json: |-
        [{"k1": "1", "k2": "2", "k3": "2", "g": "z", "v": "0.25", "seen": "2026-01-02", "row": "row"}]
    status: UP_TO_DATE
    rows: []
    entries:
      EMPTY_KEYS s1: [""]
      KEY_NOT_UNIQUE s1: ["1"]
      MISSING_FIELD s3id: [""]
      UNMATCHED_KEYS s0: ["a"]
      UNMATCHED_KEYS s1: ["1.0"]
      UNMATCHED_KEYS s2: ["1", "1.0", "a"]
      UNMATCHED_KEYS s3: ["1", "1.0", "a"]
  - files:
      s1.json: |-
        [{"id": "same", "k1": "a", "k2": "1", "k3": " 1.0", "g": "y", "v": "6", "seen": "2026-01-01", "row": "row"},
        {"id": "same", "k1": "1", "k2": "2", "k3": "1", "g": "y", "v": "6", "seen": "2026-01-02", "row": "row"},
        {"id": "same", "k1": "1", "k2": "2", "k3": "1", "g": "X", "v": "3", "seen": "2026-02-01", "row": "row"},
        {"id": "same", "k1": "1", "k2": "2", "k3": "2", "g": "X", "v": "5", "seen": "2026-01-02", "row": "row"},
        {"id": "same", "k2": "3", "k3": "1", "g": "y", "seen": "2026-02-01", "row": "row"},
        {"id": "same", "k1": "1", "k2": "2", "k3": "2", "g": "X", "v": "5", "seen": "2026-01-02", "row": "row"}]
      s2.csv: |
        id,k1,k2,k3,g,v,seen,row
        r20,A,01,,x,1,,row
        r21,01,3,01,x,6,,row
        r19,01,1,1,X,oops,2026-01-02,row
        r18,,a, 1.0,,0,2026-02-01,row
      s3.json: |-
        [{"k1": "1", "k2": "2", "k3": "2", "g": "z", "v": "0.25", "seen": "2026-01-02", "row": "row"},
        {"k1": "1", "k2": "2", "k3": "2", "g": "z", "v": "0.25", "seen": "2026-01-02", "row": "row"}]
    status: UP_TO_DATE
    rows: []
    entries:
      EMPTY_KEYS s1: [""]
      EMPTY_KEYS s2: [""]
      KEY_NOT_UNIQUE s1: ["1"]
      MISSING_FIELD s3id: [""]
      UNMATCHED_KEYS s0: ["01", "a"]
      UNMATCHED_KEYS s1: ["01", "1.0"]
      UNMATCHED_KEYS s2: ["a"]
      UNMATCHED_KEYS s3: ["01", "1", "1.0", "a"]
  - files:
      s2.csv: |
        id,k1,k2,k3,g,v,seen,row
        r23,2,2,,x,,2026-01-01,row
      s3.json: |-
        [{"k1": "1", "k2": "2", "k3": "2", "g": "z", "v": "0", "seen": "2026-01-02", "row": "row"},
        {"id": "r26", "k1": "2", "k2": "1", "k3": " 1.0", "v": "2", "seen": "2026-01-01", "row": "row"},
        {"k1": "1", "k2": "2", "k3": "2", "v": "0.25", "seen": "2026-01-02", "row": "row"}]
    status: UP_TO_DATE
    rows: ["1|"]
    entries:
      BAD_RECORD s3: [""]
      EMPTY_KEYS s1: [""]
      EMPTY_KEYS s2: [""]
      KEY_NOT_UNIQUE s1: ["1"]
      UNMATCHED_KEYS s0: ["a"]
      UNMATCHED_KEYS s1: ["1.0"]
      UNMATCHED_KEYS s2: ["1", "1.0", "a"]
      UNMATCHED_KEYS s3: ["1.0", "a"]
