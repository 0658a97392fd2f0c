package dev.retcon.kafka.connector;

import dev.retcon.model.InputRecord;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;

/** Hands on the whole record: a schema for values alone would drop keys, headers and tombstones. */
final class FetchedSchema implements KafkaRecordDeserializationSchema<Fetched> {
    private static final long serialVersionUID = 1L;

    @Override
    public void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<Fetched> out) {
        InputRecord input = new InputRecord(
                record.topic(),
                record.partition(),
                record.offset(),
                record.timestamp(),
                record.key(),
                record.value(),
                headersOf(record.headers().toArray()));
        out.collect(new Fetched(record.partition(), record.offset() + 1, input));
    }

    @Override
    public TypeInformation<Fetched> getProducedType() {
        return TypeInformation.of(Fetched.class);
    }

    private static Map<String, byte[]> headersOf(Header[] headers) {
        if (headers.length == 0) {
            return Map.of();
        }
        Map<String, byte[]> values = new HashMap<>();
        for (Header header : headers) {
            if (header.value() != null) {
                values.put(header.key(), header.value());
            }
        }
        return values;
    }
}
