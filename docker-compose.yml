# `docker compose up --wait` builds Retcon and runs conf/job.yaml on one Kafka broker and a small Flink cluster.
# Kafka is at localhost:9092 and Flink's web UI at http://localhost:8081. Neither asks for a password.
name: retcon

x-flink: &flink
  build: .
  restart: unless-stopped
  environment:
    KAFKA_BOOTSTRAP_SERVERS: kafka:19092
    # The image strips spaces from these values, so none may need one.
    FLINK_PROPERTIES: |
      jobmanager.rpc.address: jobmanager
      rest.address: jobmanager
      web.submit.enable: false
      taskmanager.numberOfTaskSlots: 2
      taskmanager.memory.process.size: 2g
      parallelism.default: 2
      execution.checkpointing.dir: file:///var/lib/retcon/checkpoints
      execution.checkpointing.savepoint-dir: file:///var/lib/retcon/savepoints
      execution.checkpointing.externalized-checkpoint-retention: RETAIN_ON_CANCELLATION
  volumes:
    - state:/var/lib/retcon
    - ./conf:/opt/retcon/conf:ro

x-patience: &patience
  interval: 10s
  timeout: 20s
  retries: 6
  start_period: 60s

services:
  kafka:
    image: apache/kafka:4.2.2
    restart: unless-stopped
    ports:
      - 127.0.0.1:9092:9092
    # The image drops its own defaults once any setting comes from here, so this list is complete.
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: HOST://:9092,INSIDE://:19092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: HOST://127.0.0.1:9092,INSIDE://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,INSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_NUM_PARTITIONS: 2
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
    volumes:
      - kafka:/var/lib/kafka/data
    healthcheck:
      <<: *patience
      test: /opt/kafka/bin/kafka-cluster.sh cluster-id --bootstrap-server kafka:19092

  jobmanager:
    <<: *flink
    command: jobmanager
    ports:
      - 127.0.0.1:8081:8081
    healthcheck:
      <<: *patience
      test: wget -qO /dev/null http://jobmanager:8081/overview

  taskmanager:
    <<: *flink
    command: taskmanager
    depends_on:
      jobmanager: {condition: service_healthy}
    healthcheck:
      <<: *patience
      test: wget -qO - http://jobmanager:8081/overview | grep -q '"taskmanagers":[1-9]'

  job:
    <<: *flink
    command:
      - /opt/retcon/bin/run-job
      - /var/lib/retcon/checkpoints
      - /opt/retcon/retcon-job.jar
      - /opt/retcon/conf/job.yaml
    stop_grace_period: 1m
    depends_on:
      kafka: {condition: service_healthy}
      taskmanager: {condition: service_healthy}
    healthcheck:
      <<: *patience
      test: wget -qO - http://jobmanager:8081/jobs | grep -q RUNNING

volumes:
  kafka:
  state:
