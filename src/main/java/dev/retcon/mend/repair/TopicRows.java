package dev.retcon.mend.repair;

import dev.retcon.config.Output;
import dev.retcon.config.Table;
import dev.retcon.engine.TableKey;
import dev.retcon.engine.model.Key;
import dev.retcon.kafka.client.Partitions;
import dev.retcon.mend.repair.Sighting.Source;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Reads an output topic of either style as rows that come and go. */
final class TopicRows implements KafkaRecordDeserializationSchema<Sighting> {
    private static final long serialVersionUID = 1L;

    private final Table table;
    private final Output output;
    private final int partitions;
    private final Map<TopicPartition, Long> settled;

    private transient @Nullable Amendments amendments;

    /** @param settled as in {@link Overlap} */
    TopicRows(Table table, Output output, int partitions, Map<TopicPartition, Long> settled) {
        this.settled = settled;
        this.table = table;
        this.output = output;
        this.partitions = partitions;
    }

    @Override
    public void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<Sighting> out) {
        read(record, out::collect);
    }

    void read(ConsumerRecord<byte[], byte[]> record, Consumer<Sighting> out) {
        if (record.key() == null) {
            return;
        }
        if (amendments == null) {
            amendments = new Amendments(table, output);
        }
        Amendments rows = amendments;
        Key key = rows.keyOf(record.key());
        boolean home = key != null && Partitions.of(rows.entity(key), partitions) == record.partition();
        if (key != null
                && record.offset()
                        >= settled.getOrDefault(new TopicPartition(record.topic(), record.partition()), 0L)) {
            out.accept(Sighting.about(Source.MOVING, new TableKey(table.name(), key), 0));
        }
        if (output.style() == Output.Style.UPSERT) {
            out.accept(sighting(home ? Source.TOPIC : Source.STRAY, key, record, record.key(), record.value()));
            return;
        }
        Amendments.Entry row = home && key != null && record.value() != null ? rows.replay(key, record.value()) : null;
        if (row != null) {
            out.accept(sighting(Source.TOPIC, key, record, row.key(), row.value()));
        }
    }

    @Override
    public TypeInformation<Sighting> getProducedType() {
        return TypeInformation.of(Sighting.class);
    }

    private Sighting sighting(
            Source source,
            @Nullable Key key,
            ConsumerRecord<byte[], byte[]> record,
            byte[] rowKey,
            byte @Nullable [] value) {
        String json = key == null ? null : key.json();
        return new Sighting(
                source, table.name(), json, record.topic(), record.partition(), rowKey, value, record.offset());
    }
}
