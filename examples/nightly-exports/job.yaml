name: nightly
tables:
  account:
    key: [id]
    time_type: date
    columns: {name: string, plan: string, seats: long}
    names: {version_id: null}
    inputs:
      - {topic: nightly.export, rows: extract}
