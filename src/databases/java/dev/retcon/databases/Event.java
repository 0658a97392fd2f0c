package dev.retcon.databases;

import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.storage.Converter;

/** What a connector gave for a row with the key {@code id}. A tombstone has no {@code source}. */
record Event(SourceRecord record) {
    private static final JsonConverter CONVERTER = new JsonConverter();

    static {
        // The converter would otherwise send a column's default in place of its null.
        CONVERTER.configure(Map.of("replace.null.with.default", "false"), false);
    }

    int id() {
        return ((Struct) record.key()).getInt32("id");
    }

    /** Debezium's letter, or {@code tombstone}. */
    String op() {
        return record.value() instanceof Struct envelope ? envelope.getString("op") : "tombstone";
    }

    Struct source() {
        return ((Struct) record.value()).getStruct("source");
    }

    long micros() {
        return source().getInt64("ts_us");
    }

    boolean isInitial() {
        return op().equals("r") && !isIncremental();
    }

    boolean isIncremental() {
        return op().equals("r") && source().getString("snapshot").equals("incremental");
    }

    boolean isStreamed() {
        return record.value() != null && !op().equals("r");
    }

    boolean isDeleteOfKeyChange() {
        return record.headers().lastWithName("__debezium.newkey") != null;
    }

    boolean writes(String note) {
        return record.value() instanceof Struct envelope
                && envelope.get("after") instanceof Struct row
                && note.equals(row.get("note"));
    }

    boolean holds(String text) {
        return String.valueOf(record.value()).contains(text);
    }

    ProducerRecord<byte[], byte[]> toKafka(String topic) {
        return toKafka(topic, CONVERTER, CONVERTER);
    }

    ProducerRecord<byte[], byte[]> toKafka(String topic, Converter keys, Converter values) {
        return new ProducerRecord<>(
                topic,
                keys.fromConnectData(topic, record.keySchema(), record.key()),
                values.fromConnectData(topic, record.valueSchema(), record.value()));
    }
}
