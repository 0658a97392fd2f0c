package dev.retcon.mend.rebuild.steps;

import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Rejection;
import dev.retcon.engine.orders.UndoIndex;
import dev.retcon.input.DecodedRecord;
import dev.retcon.input.TopicDecoder;
import dev.retcon.job.ChangePacker;
import dev.retcon.kafka.client.TopicFacts;
import dev.retcon.output.RejectionWriter;
import dev.retcon.state.Documents;
import java.util.function.Consumer;
import org.apache.commons.lang3.ArrayUtils;

/** Reads one of the {@link Scope}'s logs under the present job file. For one thread. */
public final class Rereader {
    private static final TopicFacts NO_TOPIC = new TopicFacts("", 0, 1 << 20);

    private final int log;
    private final TopicDecoder decoder;
    private final RejectionWriter rejections;
    private final UndoIndex undos;
    private final ChangePacker packer = new ChangePacker();

    /** @param log the index among the scope's logs */
    public Rereader(Scope scope, int log) {
        this.log = log;
        decoder = new TopicDecoder(
                scope.logs().get(log).table(), scope.logs().get(log).topic(), scope.inherited());
        rejections = new RejectionWriter(
                scope.rejectedTopic(),
                scope.topics().getOrDefault(scope.rejectedTopic(), NO_TOPIC).maxRecordBytes());
        undos = scope.undoIndex();
    }

    /** A record that is skipped gives a fact too, since that replaces what it gave before. */
    public void read(InputRecord record, Consumer<RecordFact> out) {
        DecodedRecord decoded = decoder.decode(record);
        if (record.isPurged() && decoded.changes().isEmpty() && ArrayUtils.isEmpty(record.value())) {
            // It counts as expired. The state still has its change if sequence_wins has moved that past the erase.
            return;
        }
        for (Rejection rejection : decoded.rejections()) {
            if (!undos.coversWhole(rejection.table(), rejection.place())) {
                byte[] document = Documents.write(rejections.write(rejection));
                out.accept(fact(
                        RecordFact.Kind.REJECTION, record, rejection.place().element(), document));
            }
        }
        ChangePacker.Pack changes = new ChangePacker.Pack();
        decoded.changes().forEach(keyed -> packer.add(changes, keyed.key(), keyed.change()));
        RecordFact.Kind kind = decoded.lacksSchema()
                ? RecordFact.Kind.WITHOUT_SCHEMA
                : record.isPurged() ? RecordFact.Kind.PURGED : RecordFact.Kind.REREAD;
        out.accept(fact(kind, record, 0, changes.toBytes()));
    }

    private RecordFact fact(RecordFact.Kind kind, InputRecord record, int element, byte[] bytes) {
        return new RecordFact(kind, "", log, record.partition(), record.offset(), element, record.timestamp(), bytes);
    }
}
