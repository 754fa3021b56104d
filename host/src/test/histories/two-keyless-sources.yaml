# A keyed source comes to hold only records without their key.
cramped: true
parallelism: 2
definition: |
  gate: {fanoutHaltThreshold: 0, removalHaltThreshold: 1}
  sources:
    - {alias: s0, file: s0.csv, every: 30ms, key: [id], unique: true, join: left}
    - {alias: s1, file: s1.csv, every: 30ms, key: [id], unique: true, join: inner}
    - {alias: s2, file: s2.csv, every: 30ms, key: [id], join: inner}
    - {alias: s3, file: s3.json, every: 30ms, key: [id], updatedAt: seen, where: 's3.g <> "z"', join: right}
  join:
    nullPolicy: skip
    match:
      - {fields: [s0.k1, s1.k1, s2.k1], coerce: string}
      - {fields: [s0.k3, s3.k3], coerce: numeric}
      - {fields: [s0.k2, s3.k2], coerce: numeric}
  key: [c0]
  columns:
    - {name: c0, from: s2.g}
    - {name: c1, from: s3.v}
    - {name: c2, from: s0.g}
    - {name: c3, rollup: count-distinct, from: s1.v}
    - {name: c4, rollup: count, from: s0}
    - {name: c5, rollup: count, from: s3}
    - {name: c6, rollup: count-distinct, from: s0.v}
steps:
  - files:
      s0.csv: |
        id,k1,k2,k3,g,v,seen,row
        r1,2, ,2,y,10,2026-02-01,row
        r2,A,1,1,x,3,,row
        r3,,a,,X,5,,row
        r4,,1,1,x,007,2026-01-02,row
        r5, 1.0,2,,X,007,,row
        r6,a,1,1,X,2,2026-02-01,row
        r7,1, , 1.0,X,1.0,2026-02-01,row
        r8,2,2,1,X,1.0,2026-01-02,row
        r9,1,2, 1.0,,,2026-02-01,row
      s1.csv: |
        id,k1,k2,k3,g,v,seen,row
        r18, ,1,3,,007,2026-01-01,row
      s2.csv: |
        id,k1,k2,k3,g,v,seen,row
        r10, ,, ,y,,2026-02-01,row
        r11, 1.0,1,a,X,0,,row
        r12,a,1,a,,1,2026-01-02,row
        r13,1,A,1,,1.0,2026-01-02,row
        r14, ,01,01,X,007,2026-01-02,row
        r15,1, ,1,z,3,2026-01-02,row
        r16, 1.0,2, ,z,10,2026-01-02,row
      s3.json: |-
        [{"id": "r17", "k1": "3", "k2": "A", "k3": "2", "g": "X", "v": "0", "row": "row"}]
    status: UP_TO_DATE
    rows: ["|0||||1|"]
    entries:
      EMPTY_KEYS s0: ["", "", "", "", ""]
      EMPTY_KEYS s1: [""]
      EMPTY_KEYS s2: ["", ""]
      INVALID_KEY s0: [""]
      INVALID_KEY s3: [""]
      KEY_NOT_UNIQUE s0: ["1", "2", "a"]
      MISSING_FIELD s3seen: [""]
      UNMATCHED_KEYS s1: ["1", "1.0", "2", "a"]
      UNMATCHED_KEYS s2: ["2"]
  - files:
      s0.csv: |
        id,k1,k2,k3,g,v,seen,row
        r1,2, ,2,y,10,2026-02-01,row
        r2,A,1,1,x,3,,row
        r3,,a,,X,5,,row
        r4,,1,1,x,007,2026-01-02,row
        r5, 1.0,2,,X,007,,row
        r6,a,1,1,X,2,2026-02-01,row
        r7,1, , 1.0,X,1.0,2026-02-01,row
        r20,a,a,1,,1.0,2026-01-01,row
        r8,2,2,1,X,1.0,2026-01-02,row
        r9,1,2, 1.0,,,2026-02-01,row
      s1.csv: |
        id,k1,k2,k3,g,v,seen,row
        , ,1,2,,007,2026-01-01,row
      s2.csv: |
        id,k1,k2,k3,g,v,seen,row
        r25,2,,2,x,12,2026-01-01,row
        r10, ,, ,y,,2026-02-01,row
        r22, ,2, 1.0,y,10,2026-01-01,row
        r24,1,2,A,X,oops,,row
        r11, 1.0,1,a,X,0,,row
        r12,a,1,a,,1,2026-01-02,row
        r13,1,A,1,,1.0,2026-01-02,row
        r14, ,01,01,X,007,2026-01-02,row
        r15,1, , ,z,3,2026-01-02,row
        r16, 1.0,2, ,z,10,2026-01-02,row
      s3.json: |-
        [{"id": "r26", "k1": " ", "k2": "1", "k3": "a", "g": "y", "v": "oops", "seen": "2026-01-02", "row": "row"}]
    status: FAILED
    rows: ["|oops||||1|"]
    entries:
      EMPTY_KEYS s0: ["", "", "", "", ""]
      EMPTY_KEYS s1: [""]
      EMPTY_KEYS s2: ["", "", ""]
      INVALID_KEY s0: ["", ""]
      INVALID_KEY s3: [""]
      KEY_NOT_UNIQUE s0: ["1", "2", "a"]
      SOURCE_UNREADABLE s1: [""]
      UNMATCHED_KEYS s1: ["1", "1.0", "2", "a"]
  - files:
      s1.csv: |
        id,k1,k2,k3,g,v,seen,row
        , ,1,2,,007,2026-01-01,row
        , ,1,2,,007,2026-01-01,row
      s3.json: |-
        [{"id": "r27", "k1": "1", "k2": "a", "k3": "3", "v": "1", "seen": "2026-02-01", "row": "row"}]
    status: FAILED
    rows: ["|1||||1|"]
    entries:
      EMPTY_KEYS s0: ["", "", "", "", ""]
      EMPTY_KEYS s1: [""]
      EMPTY_KEYS s2: ["", "", ""]
      INVALID_KEY s0: ["", ""]
      INVALID_KEY s3: [""]
      KEY_NOT_UNIQUE s0: ["1", "2", "a"]
      MISSING_FIELD s3g: [""]
      SOURCE_UNREADABLE s1: [""]
      UNMATCHED_KEYS s1: ["1", "1.0", "2", "a"]
  - files:
      s0.csv: |
        id,k1,k2,k3,g,v,seen,row
        r1,2, ,2,y,10,2026-02-01,row
        r2, ,1,1,x,3,,row
        r3,,a,,X,5,,row
        r4,,1,1,x,007,2026-01-02,row
        r5, 1.0,2,,X,007,,row
        r6,a,1,1,X,2,2026-02-01,row
        r7,1, , 1.0,X,1.0,2026-02-01,row
        r8,2,2,1,X,1.0,2026-01-02,row
        r9,1,2, 1.0,,,2026-02-01,row
      s2.csv: |
        id,k1,k2,k3,g,v,seen,row
        r25,2,,2,x,12,2026-01-01,row
        r10, ,,2,y,,2026-02-01,row
        r22, ,2, 1.0,y,10,2026-01-01,row
        r24,1,2,A,X,oops,,row
        r11, 1.0,1,a,X,0,,row
        r12,a,1,a,,1,2026-01-02,row
        r14, ,01,01,X,007,2026-01-02,row
        r15,1, , ,z,3,2026-01-02,row
        r16, 1.0,2, ,z,10,2026-01-02,row
      s3.json: |-
        [{"k1": " ", "k2": " ", "k3": " 1.0", "g": "X", "v": "5", "seen": "2026-01-02", "row": "row"}]
    status: FAILED
    rows: ["|1||||1|"]
    entries:
      EMPTY_KEYS s0: ["", "", "", "", "", ""]
      EMPTY_KEYS s1: [""]
      EMPTY_KEYS s2: ["", "", ""]
      INVALID_KEY s0: [""]
      INVALID_KEY s3: [""]
      KEY_NOT_UNIQUE s0: ["1", "2"]
      MISSING_FIELD s3g: [""]
      SOURCE_UNREADABLE s1: [""]
      SOURCE_UNREADABLE s3: [""]
      UNMATCHED_KEYS s1: ["1", "1.0", "2", "a"]
  - files:
      s0.csv: |
        id,k1,k2,k3,g,v,seen,row
        r1,2, ,2,y,0,2026-02-01,row
        r38,1,2,2,y,12,,row
        r2, ,1,1,x,6,,row
        r3,,a,,X,5,,row
        r4,a,1,1,x,007,2026-01-02,row
        r5, 1.0,2,,X,007,,row
        r6,a,1,1,X,,2026-02-01,row
        r7,1, , 1.0,X,1.0,2026-02-01,row
        r8,2,2,1,X,1.0,2026-01-02,row
        r9,1,2, 1.0,,,2026-02-01,row
      s1.csv: |
        id,k1,k2,k3,g,v,seen,row
      s3.json: |-
        [{"id": "r43", "k1": "1", "k2": "01", "k3": "01", "g": "y", "v": "5", "row": "row"},
        {"k1": " ", "k2": " ", "k3": " 1.0", "g": "X", "v": "5", "seen": "2026-01-02", "row": "row"}]
    status: UP_TO_DATE
    rows: ["|5||||1|"]
    entries:
      BAD_RECORD s3: [""]
      EMPTY_KEYS s0: ["", "", "", "", ""]
      EMPTY_KEYS s2: ["", "", ""]
      INVALID_KEY s0: [""]
      KEY_NOT_UNIQUE s0: ["1", "2", "a"]
      UNMATCHED_KEYS s0: ["1, 1"]
      UNMATCHED_KEYS s1: ["1", "1.0", "2", "a"]
