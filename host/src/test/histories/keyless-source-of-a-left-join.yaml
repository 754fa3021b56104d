# A keyed source comes to hold only records without their key.
cramped: true
parallelism: 3
definition: |
  gate: {fanoutHaltThreshold: 0, removalHaltThreshold: 1}
  sources:
    - {alias: s0, file: s0.csv, every: 30ms, key: [id], join: full}
    - {alias: s1, file: s1.json, every: 30ms, key: [id], join: left}
    - {alias: s2, file: s2.csv, every: 30ms, key: [id], join: left}
    - {alias: s3, file: s3.json, every: 30ms, key: [id], where: 's3.g <> "z"', join: inner}
  join:
    nullPolicy: skip
    match:
      - {fields: [s0.k2, s1.k3], coerce: string}
      - {fields: [s1.k1, s2.k3], coerce: string}
      - {fields: [s0.k3, s2.k1], coerce: numeric}
      - {fields: [s0.k1, s3.k1], coerce: string}
  key: []
  columns:
    - {name: c0, from: s1.v}
    - {name: c1, from: s2.k1}
    - {name: c2, formula: s0.v * 2}
steps:
  - files:
      s0.csv: |
        id,k1,k2,k3,g,v,seen,row
        r21,2,1, 1.0,X,5,2026-01-02,row
        r20,1,A,01,,0,2026-02-01,row
        r12,01,1, ,X,12,2026-01-01,row
      s1.json: |-
        [{"id": "r22", "k1": " ", "k2": "1", "k3": "2", "g": "z", "v": "0.25", "seen": "2026-02-01", "row": "row"}]
      s2.csv: |
        id,k1,k2,k3,g,v,seen,row
        r3,1,1, 1.0,X,,2026-01-02,row
        r4,2,3,a,x,6,,row
        r5,01,3,2,X,12,2026-01-02,row
        r6,A,a,1,x,5,2026-01-02,row
        r16,1,3, 1.0,x,oops,2026-01-01,row
        r7,01, ,,,1.0,2026-02-01,row
        r8,1,01,2,y,oops,2026-02-01,row
        r24,a,1,A,X,3,2026-01-02,row
        r9, 1.0, ,01,X,-4,2026-02-01,row
        r11,2,2, 1.0,X,5,2026-02-01,row
      s3.json: |-
        [{"id": "r25", "k1": " 1.0", "k2": "2", "k3": "1", "g": "x", "v": "2", "seen": "2026-02-01", "row": "row"}]
    status: UP_TO_DATE
    rows: []
    entries:
      EMPTY_KEYS s0: [""]
      EMPTY_KEYS s1: [""]
      EMPTY_KEYS s2: [""]
      INVALID_KEY s2: ["", ""]
      UNMATCHED_KEYS s0: ["01, 1", "1, 1.0", "1, 2", "1.0", "1.0, 2", "2", "2, a"]
      UNMATCHED_KEYS s1: ["1", "a"]
      UNMATCHED_KEYS s3: ["01", "1", "2"]
  - files:
      s1.json: |-
        [{"k1": " ", "k2": "1", "k3": "2", "g": "z", "v": "0.25", "seen": "2026-02-01", "row": "row"}]
      s2.csv: |
        id,k1,k2,k3,g,v,seen,row
        r28,1,01,2,,,2026-01-02,row
        r3,1,1, 1.0,X,,2026-01-02,row
        r4,2,3,a,x,6,,row
        r5,01,3,2,X,12,2026-01-02,row
        r6,A,a,1,x,5,2026-01-02,row
        r16,1,3, 1.0,x,oops,2026-01-01,row
        r7,01, ,,,1.0,2026-02-01,row
        r8,1,01,2,y,oops,2026-02-01,row
        r24,a,1,A,X,3,2026-01-02,row
        r9, 1.0, ,01,X,-4,2026-02-01,row
        r11,2,2, 1.0,X,5,2026-02-01,row
        r5,01,3,2,X,12,2026-01-02,row
      s3.json: |-
        [{"id": "r30", "k1": " 1.0", "k2": "A", "k3": "1", "g": "X", "v": "12", "seen": "2026-01-02", "row": "row"},
        {"id": "r25", "k1": "1", "k2": "2", "k3": "1", "g": "x", "v": "2", "seen": "2026-02-01", "row": "row"}]
    status: FAILED
    rows: ["||0"]
    entries:
      DUPLICATE_KEYS s2: ["r5"]
      EMPTY_KEYS s0: [""]
      EMPTY_KEYS s1: [""]
      EMPTY_KEYS s2: [""]
      INVALID_KEY s2: ["", ""]
      SOURCE_UNREADABLE s1: [""]
      UNMATCHED_KEYS s0: ["01, 1", "1, 1.0", "1, 2", "1.0", "1.0, 2", "2", "2, a"]
      UNMATCHED_KEYS s1: ["1", "a"]
      UNMATCHED_KEYS s3: ["01", "2"]
  - files:
      s1.json: |-
        [{"id": "r31", "k1": "1", "k2": "1", "k3": " ", "g": "X", "v": "3", "seen": "2026-01-01", "row": "row"},
        {"id": "r33", "k1": "A", "k2": "1", "k3": "2", "v": "10", "seen": "2026-01-02", "row": "row"},
        {"k1": " ", "k2": "1", "k3": "2", "g": "z", "v": "0.25", "seen": "2026-02-01", "row": "row"}]
      s3.json: |-
        [{"id": "r30", "k1": " 1.0", "k2": "A", "k3": " ", "g": "X", "v": "12", "seen": "2026-01-02", "row": "row"}]
    status: UP_TO_DATE
    rows: []
    entries:
      BAD_RECORD s1: [""]
      DUPLICATE_KEYS s2: ["r5"]
      EMPTY_KEYS s0: [""]
      EMPTY_KEYS s1: [""]
      EMPTY_KEYS s2: [""]
      INVALID_KEY s2: ["", ""]
      UNMATCHED_KEYS s0: ["01, 1", "1, 1.0", "1, 2", "1.0", "1.0, 2", "2", "2, a"]
      UNMATCHED_KEYS s1: ["1", "a"]
      UNMATCHED_KEYS s3: ["01", "1", "2"]
