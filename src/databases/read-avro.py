"""Prints the rows that an Avro upsert topic holds, one JSON object a line, with Confluent's own client.

Usage: read-avro.py BROKER REGISTRY TOPIC
"""
import json
import sys

from confluent_kafka import OFFSET_BEGINNING, Consumer, KafkaError, KafkaException, TopicPartition
from confluent_kafka.schema_registry import SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroDeserializer
from confluent_kafka.serialization import MessageField, SerializationContext

broker, registry, topic = sys.argv[1:]
# Apicurio 2.3 has no associations, which the default way to name a subject asks for.
decode = AvroDeserializer(SchemaRegistryClient({"url": registry}), conf={"subject.name.strategy.type": "TOPIC"})
consumer = Consumer({
    "bootstrap.servers": broker,
    "group.id": "read-avro",
    "isolation.level": "read_committed",
    "enable.auto.commit": False,
    "enable.partition.eof": True,
})
unfinished = set(consumer.list_topics(topic, timeout=30).topics[topic].partitions)
consumer.assign([TopicPartition(topic, partition, OFFSET_BEGINNING) for partition in unfinished])

# By the bytes of the key, as compaction goes.
rows = {}
while unfinished:
    record = consumer.poll(30)
    if record is None:
        sys.exit("The broker does not answer")
    if record.error() is None:
        key = decode(record.key(), SerializationContext(topic, MessageField.KEY))
        row = decode(record.value(), SerializationContext(topic, MessageField.VALUE))
        assert row is None or key.items() <= row.items(), "a key that is not its row's"
        rows[record.key()] = row
    elif record.error().code() == KafkaError._PARTITION_EOF:
        unfinished.discard(record.partition())
    else:
        raise KafkaException(record.error())

for row in rows.values():
    if row is not None:
        print(json.dumps(row, default=str))
