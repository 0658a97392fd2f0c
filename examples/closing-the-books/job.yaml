name: books
tables:
  customer:
    key: [id]
    time_type: date
    columns: {region: string, tier: string}
    add_columns: [_changed, _end_reason, _merged_into]
    inputs:
      - {topic: books.customers, time: day, merged_into: merged_into}
