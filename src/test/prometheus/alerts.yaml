# promtool test rules src/test/prometheus/alerts.yaml
rule_files: [../../../conf/alerts.yaml]

tests:
  - name: A healthy job raises nothing
    interval: 1m
    input_series:
      - {series: 'flink_jobmanager_job_numberOfCompletedCheckpoints{job_name="crm"}', values: 0+15x60}
      - {series: 'flink_jobmanager_job_numRestarts{job_name="crm"}', values: 0x30 1x30}
      - {series: 'flink_taskmanager_job_task_operator_pendingRecords{job_name="crm"}', values: 2000000x10 100x50}
      - {series: 'flink_taskmanager_job_task_operator_retcon_table_reason_rejections{job_name="crm"}', values: 7x60}
      - {series: 'flink_taskmanager_job_task_operator_retcon_table_conflictingTies{job_name="crm"}', values: 7x60}
      - {series: 'flink_taskmanager_job_task_operator_retcon_table_newFields{job_name="crm"}', values: 0x60}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[1h])', eval_time: 1h, exp_samples: []}

  - name: A job that is gone is down, whatever else runs
    interval: 1m
    input_series:
      - {series: 'flink_jobmanager_job_numberOfCompletedCheckpoints{job_name="crm"}', values: 0+15x9 stale}
      - {series: 'flink_jobmanager_job_numberOfCompletedCheckpoints{job_name="other"}', values: 0+15x20}
    alert_rule_test:
      - {alertname: RetconDown, eval_time: 11m, exp_alerts: []}
      - alertname: RetconDown
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical, job_name: crm}
            exp_annotations: {summary: "crm is not running. If it refused to go on, its failure names the way out."}

  - name: A job in trouble raises each of the others
    interval: 1m
    input_series:
      - {series: 'flink_jobmanager_job_numberOfCompletedCheckpoints{job_name="crm"}', values: 15x20}
      - {series: 'flink_jobmanager_job_numRestarts{job_name="crm"}', values: 0+1x20}
      - {series: 'flink_taskmanager_job_task_operator_pendingRecords{job_name="crm",subtask_index="0"}', values: 600000x20}
      - {series: 'flink_taskmanager_job_task_operator_pendingRecords{job_name="crm",subtask_index="1"}', values: 600000x20}
      - series: 'flink_taskmanager_job_task_operator_retcon_table_reason_rejections{job_name="crm",table="t",reason="bad_time"}'
        values: 0x10 1x10
      - {series: 'flink_taskmanager_job_task_operator_retcon_table_conflictingTies{job_name="crm",table="t"}', values: 0x10 1x10}
      - {series: 'flink_taskmanager_job_task_operator_retcon_table_newFields{job_name="crm",table="t"}', values: 1x20}
    promql_expr_test:
      - expr: 'count by (alertname, table, reason) (ALERTS{alertstate="firing", job_name="crm"})'
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="RetconNotCommitting"}', value: 1}
          - {labels: '{alertname="RetconRestarting"}', value: 1}
          - {labels: '{alertname="RetconBehind"}', value: 1}
          - {labels: '{alertname="RetconRejecting", table="t", reason="bad_time"}', value: 1}
          - {labels: '{alertname="RetconNewFields", table="t"}', value: 1}
          - {labels: '{alertname="RetconConflictingTies", table="t"}', value: 1}
