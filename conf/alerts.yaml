# Prometheus alert rules for the metrics that prometheus.yaml turns on. The thresholds suit a target_lag of 10s.
# Replace crm with the `name` in your job file. Flink writes any character but letters, digits, _ and : as _.
groups:
  - name: retcon
    rules:
      - alert: RetconDown
        expr: absent(flink_jobmanager_job_numberOfCompletedCheckpoints{job_name="crm"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.job_name }} is not running. If it refused to go on, its failure names the way out."

      # Outputs commit with each checkpoint, and Kafka aborts a transaction that waits too long for one.
      # Look at back pressure, the broker and the checkpoint folder, and act before transaction.timeout.ms runs out.
      - alert: RetconNotCommitting
        expr: changes(flink_jobmanager_job_numberOfCompletedCheckpoints{job_name="crm"}[3m]) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.job_name }} has completed no checkpoint for 5 minutes, so its tables stand still."

      # Look at the exceptions in Flink's web UI.
      - alert: RetconRestarting
        expr: increase(flink_jobmanager_job_numRestarts{job_name="crm"}[30m]) > 3
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job_name }} restarted more than 3 times in 30 minutes."

      # Look at the parallelism, and at the inputs' partitions.
      - alert: RetconBehind
        expr: sum by (job_name) (flink_taskmanager_job_task_operator_pendingRecords{job_name="crm"}) > 1000000
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job_name }} is {{ $value | humanize }} records behind its inputs."

      - alert: RetconRejecting
        expr: >-
          sum by (job_name, table, reason)
          (increase(flink_taskmanager_job_task_operator_retcon_table_reason_rejections[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.table }} rejects records as {{ $labels.reason }}. See `retcon show JOB --rejected`."

      - alert: RetconNewFields
        expr: max by (job_name, table) (flink_taskmanager_job_task_operator_retcon_table_newFields) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.table }} gets new fields that feed no column, as after a rename. See `retcon status JOB`."

      - alert: RetconConflictingTies
        expr: >-
          sum by (job_name, table)
          (increase(flink_taskmanager_job_task_operator_retcon_table_conflictingTies[1h])) > 0
        labels: {severity: info}
        annotations:
          summary: "In {{ $labels.table }}, changes of one time disagree and the log's order decides. Set `sequence`."
