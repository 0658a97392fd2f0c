package dev.retcon.mend.rebuild;

import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.orders.Erase;
import dev.retcon.job.ChangePacker;
import dev.retcon.kafka.client.TopicReader;
import dev.retcon.kafka.orders.OrderLog;
import dev.retcon.mend.rebuild.steps.KeyErases;
import dev.retcon.mend.rebuild.steps.KeyPart;
import dev.retcon.mend.rebuild.steps.RecordFact;
import dev.retcon.mend.rebuild.steps.RecordJoin;
import dev.retcon.mend.rebuild.steps.Rereader;
import dev.retcon.mend.rebuild.steps.Scope;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.flink.api.common.serialization.DeserializationSchema.InitializationContext;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.util.Collector;
import org.apache.flink.util.function.SerializableSupplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Lets Flink's Kafka source hand a topic's records to one of a rebuild's steps. */
@SuppressWarnings("NullAway.Init") // The transient field is set in open().
final class TopicSchema<T> implements KafkaRecordDeserializationSchema<T> {
    private static final long serialVersionUID = 1L;

    private final Class<T> type;
    private final SerializableSupplier<BiConsumer<InputRecord, Consumer<T>>> readers;
    private transient BiConsumer<InputRecord, Consumer<T>> reader;

    private TopicSchema(Class<T> type, SerializableSupplier<BiConsumer<InputRecord, Consumer<T>>> readers) {
        this.type = type;
        this.readers = readers;
    }

    /** @param log the index among the scope's logs */
    static TopicSchema<RecordFact> ofInput(Scope scope, int log) {
        return new TopicSchema<>(RecordFact.class, () -> new Rereader(scope, log)::read);
    }

    static TopicSchema<RecordFact> ofRejections(Scope scope) {
        return new TopicSchema<>(
                RecordFact.class,
                () -> (record, out) -> RecordJoin.oldRejection(scope, record).ifPresent(out));
    }

    /** Reads only the erases, which may be of millions of keys. The undos are few, and the {@link Scope} has them. */
    static TopicSchema<KeyPart> ofOrders(Scope scope) {
        return new TopicSchema<>(KeyPart.class, () -> {
            ChangePacker packer = new ChangePacker();
            return (record, out) -> {
                if (OrderLog.parse(record) instanceof Erase erase) {
                    KeyErases.order(scope, erase, packer, out);
                }
            };
        });
    }

    @Override
    public void open(InitializationContext context) {
        reader = readers.get();
    }

    @Override
    public void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<T> out) {
        reader.accept(TopicReader.inputOf(record), out::collect);
    }

    @Override
    public TypeInformation<T> getProducedType() {
        return TypeInformation.of(type);
    }
}
