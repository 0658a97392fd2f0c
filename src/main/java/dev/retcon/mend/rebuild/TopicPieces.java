package dev.retcon.mend.rebuild;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.engine.TableKey;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Rejection;
import dev.retcon.engine.orders.Erase;
import dev.retcon.engine.orders.UndoIndex;
import dev.retcon.input.RecordDecoder;
import dev.retcon.job.ChangePacker;
import dev.retcon.kafka.client.TopicFacts;
import dev.retcon.kafka.client.TopicReader;
import dev.retcon.kafka.orders.OrderLog;
import dev.retcon.mend.rebuild.Piece.Role;
import dev.retcon.output.RejectionWriter;
import dev.retcon.state.Documents;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.serialization.DeserializationSchema.InitializationContext;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** How a rebuild reads each of its three kinds of topic. */
@SuppressWarnings("NullAway.Init") // The transient fields are set in open().
abstract class TopicPieces implements KafkaRecordDeserializationSchema<Piece> {
    private static final long serialVersionUID = 1L;

    final Scope scope;
    transient ChangePacker packer;

    private TopicPieces(Scope scope) {
        this.scope = scope;
    }

    @Override
    public void open(InitializationContext context) {
        packer = new ChangePacker();
    }

    @Override
    public TypeInformation<Piece> getProducedType() {
        return Piece.TYPE;
    }

    /** One topic through all of one table's inputs. Each record gives a piece, also one that is skipped. */
    static final class OfInput extends TopicPieces {
        private static final long serialVersionUID = 1L;
        private static final TopicFacts NO_TOPIC = new TopicFacts("", 0, 1 << 20);

        private final int log;
        private transient List<RecordDecoder> decoders;
        private transient RejectionWriter rejections;
        private transient UndoIndex undos;

        OfInput(Scope scope, int log) {
            super(scope);
            this.log = log;
        }

        @Override
        public void open(InitializationContext context) {
            super.open(context);
            Scope.Log source = scope.logs().get(log);
            decoders = source.table().inputs().stream()
                    .filter(input -> input.topic().equals(source.topic()))
                    .map(input -> new RecordDecoder(source.table(), input))
                    .toList();
            rejections = new RejectionWriter(
                    scope.rejectedTopic(),
                    scope.topics().getOrDefault(scope.rejectedTopic(), NO_TOPIC).maxRecordBytes());
            undos = scope.undoIndex();
        }

        @Override
        public void deserialize(ConsumerRecord<byte[], byte[]> fetched, Collector<Piece> out) {
            InputRecord record = TopicReader.inputOf(fetched);
            Rereading reading = Rereading.of(record, decoders, packer);
            for (Rejection rejection : reading.rejections) {
                if (!undos.coversWhole(rejection.table(), rejection.place())) {
                    byte[] document = Documents.write(rejections.write(rejection));
                    out.collect(piece(Role.REJECTION, record, rejection.place().element(), document));
                }
            }
            out.collect(
                    piece(Role.RECORD, record, reading.lacksSchema() ? Piece.NO_SCHEMA : 0, reading.changes.toBytes()));
        }

        private Piece piece(Role role, InputRecord record, int element, byte[] bytes) {
            return new Piece(role, "", log, record.partition(), record.offset(), element, record.timestamp(), bytes);
        }
    }

    static final class OfRejections extends TopicPieces {
        private static final long serialVersionUID = 1L;

        OfRejections(Scope scope) {
            super(scope);
        }

        @Override
        public void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<Piece> out) {
            Map<String, byte[]> headers = TopicReader.inputOf(record).headers();
            int log = scope.logOf(text(headers, RejectionWriter.TABLE), text(headers, RejectionWriter.TOPIC));
            String partition = text(headers, RejectionWriter.PARTITION);
            String offset = text(headers, RejectionWriter.OFFSET);
            if (log >= 0 && partition.matches("\\d{1,9}") && offset.matches("\\d{1,18}")) {
                boolean withheld = text(headers, RejectionWriter.MESSAGE).equals(RecordJoin.WITHHELD);
                byte[] hash = withheld ? new byte[0] : RecordJoin.hash(record.value());
                out.collect(new Piece(
                        Role.OLD_REJECTION, "", log, Integer.parseInt(partition), Long.parseLong(offset), 0, 0, hash));
            }
        }

        private static String text(Map<String, byte[]> headers, String name) {
            return new String(headers.getOrDefault(name, new byte[0]), UTF_8);
        }
    }

    /** The erases, which may be of millions of keys. The few undos are in the {@link Scope}. A table that stays
     * gets its own from the job, which reads all orders again after a rebuild. */
    static final class OfOrders extends TopicPieces {
        private static final long serialVersionUID = 1L;

        OfOrders(Scope scope) {
            super(scope);
        }

        @Override
        public void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<Piece> out) {
            if (OrderLog.parse(TopicReader.inputOf(record)) instanceof Erase erase
                    && scope.subjects().containsKey(erase.table())) {
                for (String key : erase.keys()) {
                    StoredPieces.erase(
                            scope,
                            Role.ORDERED,
                            new TableKey(erase.table(), new Key(key)),
                            erase.change(),
                            packer,
                            out::collect);
                }
            }
        }
    }
}
