# Retcon under the Flink Kubernetes Operator. Set the image, the bucket and the broker, then:
#   kubectl create secret generic retcon-kafka --from-file=username --from-file=password
#   kubectl apply -f conf/flink-deployment.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: retcon-job
data:
  job.yaml: |
    name: crm
    kafka:
      bootstrap.servers: kafka.example.com:9093
      security.protocol: SASL_SSL
      sasl.mechanism: SCRAM-SHA-512
      # Each Kafka client reads the secret's files itself, so the password is in no job graph or web page.
      config.providers: secret
      config.providers.secret.class: org.apache.kafka.common.config.provider.DirectoryConfigProvider
      sasl.jaas.config: >-
        org.apache.kafka.common.security.scram.ScramLoginModule required
        username="${secret:/opt/retcon/kafka:username}" password="${secret:/opt/retcon/kafka:password}";
    tables:
      customer:
        key: [customer_id]
        inputs:
          - topic: crm.customer
            time: ts
            fields: {customer_id: cid, first_name: fname, last_name: lname}
---
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  name: retcon-crm
spec:
  # Built from Retcon's Dockerfile.
  image: registry.example.com/retcon:0.3.0
  flinkVersion: v2_2
  serviceAccount: flink
  flinkConfiguration:
    taskmanager.numberOfTaskSlots: "2"
    execution.checkpointing.dir: s3://example-bucket/retcon-crm/checkpoints
    execution.checkpointing.savepoint-dir: s3://example-bucket/retcon-crm/savepoints
    # Without high availability, a new JobManager would not know the last checkpoint, and Retcon would refuse to start.
    high-availability.type: kubernetes
    high-availability.storageDir: s3://example-bucket/retcon-crm/ha
    metrics.reporter.prometheus.factory.class: org.apache.flink.metrics.prometheus.PrometheusReporterFactory
    metrics.reporter.prometheus.port: "9249"
  jobManager:
    resource: {cpu: 1, memory: 2048m}
  taskManager:
    resource: {cpu: 2, memory: 4096m}
  podTemplate:
    spec:
      containers:
        - name: flink-main-container
          env:
            - {name: ENABLE_BUILT_IN_PLUGINS, value: flink-s3-fs-presto-2.2.1.jar}
          ports:
            - {name: metrics, containerPort: 9249}
          volumeMounts:
            - {name: retcon-job, mountPath: /opt/retcon/conf, readOnly: true}
            - {name: retcon-kafka, mountPath: /opt/retcon/kafka, readOnly: true}
      volumes:
        - name: retcon-job
          configMap: {name: retcon-job}
        - name: retcon-kafka
          secret: {secretName: retcon-kafka}
  job:
    jarURI: local:///opt/retcon/retcon-job.jar
    args: [/opt/retcon/conf/job.yaml]
    parallelism: 2
    # Never stateless: the outputs would no longer agree with the state.
    upgradeMode: savepoint
