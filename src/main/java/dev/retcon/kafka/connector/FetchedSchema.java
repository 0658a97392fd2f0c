package dev.retcon.kafka.connector;

import dev.retcon.kafka.client.TopicReader;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Hands on the whole record: a schema for values alone would drop keys, headers and tombstones. */
final class FetchedSchema implements KafkaRecordDeserializationSchema<Fetched> {
    private static final long serialVersionUID = 1L;

    @Override
    public void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<Fetched> out) {
        out.collect(new Fetched(record.partition(), record.offset() + 1, TopicReader.inputOf(record)));
    }

    @Override
    public TypeInformation<Fetched> getProducedType() {
        return TypeInformation.of(Fetched.class);
    }
}
