package dev.retcon.read.explain;

import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Reason;
import dev.retcon.engine.model.Rejection;
import dev.retcon.input.DecodedRecord;
import dev.retcon.input.TopicDecoder;
import dev.retcon.input.mapping.KeyedChange;
import dev.retcon.kafka.client.TopicReader;
import dev.retcon.kafka.inputs.RejectedRecord;
import dev.retcon.output.RejectionWriter;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.lang3.EnumUtils;

/** Finds a key's records in the rejected topic. Such a record is a copy of the input's, so decoding it gives its key. */
final class RejectionSearch {
    private final Job job;
    private final Table table;
    private final Key key;
    private final Map<String, TopicDecoder> decoders = new HashMap<>();

    /** Takes a rejection as the job wrote it. */
    interface Finder {
        /** @param stillRejected whether the present job file would reject the record too */
        void found(Rejection rejection, boolean stillRejected);
    }

    RejectionSearch(Job job, Table table, Key key) {
        this.job = job;
        this.table = table;
        this.key = key;
    }

    void run(Finder out) {
        TopicReader.readStable(job.kafka(), job.rejectedTopic(), record -> take(TopicReader.inputOf(record), out));
    }

    private void take(InputRecord copy, Finder out) {
        RejectedRecord written = new RejectedRecord(copy);
        RejectedRecord.Culprit culprit = written.culprit();
        Reason reason = EnumUtils.getEnumIgnoreCase(Reason.class, written.reason());
        if (!table.name().equals(written.table()) || !culprit.isOneRecord() || reason == null) {
            return;
        }
        DecodedRecord now = decoders.computeIfAbsent(culprit.topic(), topic -> new TopicDecoder(table, topic))
                .decode(written.asInput(copy.timestamp()));
        Optional<LogPlace> rejected = now.rejections().stream()
                .filter(rejection -> rejection.entities().contains(key))
                .map(Rejection::place)
                .findFirst();
        String message = Objects.requireNonNullElse(copy.header(RejectionWriter.MESSAGE), "");
        rejected.or(() -> now.changes().stream()
                        .filter(keyed -> keyed.key().equals(key))
                        .map(KeyedChange::place)
                        .findFirst())
                .map(place -> new LogPlace(place.input(), culprit.partition(), culprit.offset(), place.element()))
                .ifPresent(place -> out.found(
                        new Rejection(reason, message, table.name(), place, null, null), rejected.isPresent()));
    }
}
