package dev.retcon.mend.rebuild;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Reason;
import dev.retcon.engine.model.Rejection;
import dev.retcon.engine.timeline.ends.CloseRecord;
import dev.retcon.input.Decoded;
import dev.retcon.input.RecordDecoder;
import dev.retcon.input.registry.SchemaId;
import dev.retcon.job.ChangePacker;
import java.util.ArrayList;
import java.util.List;

/** All that a table's inputs now make of one record. */
final class Rereading implements Decoded {
    final ChangePacker.Pack changes = new ChangePacker.Pack();
    final List<CloseRecord> closings = new ArrayList<>(0);
    final List<Rejection> rejections = new ArrayList<>(0);

    private final InputRecord record;
    private final ChangePacker packer;

    private Rereading(InputRecord record, ChangePacker packer) {
        this.record = record;
        this.packer = packer;
    }

    static Rereading of(InputRecord record, List<RecordDecoder> decoders, ChangePacker packer) {
        Rereading reading = new Rereading(record, packer);
        decoders.forEach(decoder -> decoder.decode(record, reading));
        return reading;
    }

    /** If the job once read such a record, it is not the mapping that has changed: the registry has lost its schema. */
    boolean lacksSchema() {
        return changes.capacity() == 0
                && closings.isEmpty()
                && rejections.stream().anyMatch(rejection -> rejection.reason() == Reason.MALFORMED)
                && SchemaId.isNamedBy(record);
    }

    @Override
    public void change(Key key, Change change) {
        packer.add(changes, key, change);
    }

    @Override
    public void closing(CloseRecord closing) {
        closings.add(closing);
    }

    @Override
    public void rejected(Rejection rejection) {
        rejections.add(rejection);
    }

    @Override
    public void skipped() {}
}
