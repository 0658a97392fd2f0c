# Every setting of release 0.2.0, with names that hold the separators of its stored text.
# The documents beside this file were stored for it, so it must not change.
name: every
target_lag: 1s
tables:
  all:
    key: ["id, no", "a=b"]
    columns:
      "id, no": long
      "a=b": string
      "price: net": decimal(10,2)
      amount: decimal
      "this or that": boolean
      "tea with [TRIM]": string
      mail: string
      born: date
      seen: timestamp
      extra: json
    names: {valid_from: since, valid_to: till, is_current: null, version_id: version}
    lineage: true
    track: [mail, "price: net", born]
    new_version: on_event
    open_end: 9999-12-31
    max_row_bytes: 9000
    prefer: {mail: [shop, crm], "price: net": [crm]}
    present_in: [shop, crm]
    inputs:
      - topic: shop
        source: shop
        time: at
        time_unit: ms
        time_zone: Europe/Paris
        max_future: 2h
        sequence: [lsn, {field: "scn, as hex", as: hex}]
        sequence_wins: 90m
        rows: partial
        nulls: ignore
        row: data
        null_values: ["", "N/A, really"]
        fields:
          "id, no": "ID, or=No"
          mail: {from: [email, "e or mail"], apply: [trim, lower, hmac]}
          "tea with [TRIM]": {from: "tea with milk", apply: [upper]}
        hmac_key: not-a-real-secret
        exclude: [password, "pin, puk"]
        delete_when: {op: [d, "x, y"], kind: {not: [kept, null]}, "a=b": {not: z}}
        restore_when: {op: r}
        erase_when: {op: forget}
        truncate_when: {op: t}
        only_when: {tenant: {not: test}}
        tombstones: delete
      - topic: shop
        source: shop
        time: from
        time_format: dd/MM/yyyy HH:mm
        until: to
        rows: full
        future: wait
        include: []
      - {topic: nightly, source: crm, rows: extract, include: [born, "price: net"], max_future: none}
      - {topic: accounts, source: crm, format: salesforce, object: Account}
      - {topic: contacts, format: hubspot, object: contact}
      - {topic: db, format: debezium, time_zone: "+02:00"}
    outputs:
      - {topic: log, rows: history, style: retract, schema: connect}
      - {topic: now, rows: current}
  seasons:
    key: player
    time_type: number
    valid_to: last_seen
    track_except: [note]
    inputs: [{topic: seasons, time: year}]
  untracked:
    key: id
    time_type: date
    track: []
    open_end: 2100-01-01
    inputs: [{topic: days, time: day}]
