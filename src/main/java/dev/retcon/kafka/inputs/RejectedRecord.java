package dev.retcon.kafka.inputs;

import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.orders.Span;
import dev.retcon.output.RejectionWriter;
import java.util.Objects;
import org.apache.commons.lang3.math.NumberUtils;

/** A record of the rejected topic, with what its headers say. */
public record RejectedRecord(InputRecord record) {
    /**
     * The input record that was rejected.
     *
     * @param offset negative if no one record is to blame
     * @param arrival its Kafka timestamp; negative where an earlier release has rejected it
     */
    public record Culprit(String topic, int partition, long offset, long arrival) {
        public boolean isOneRecord() {
            return partition >= 0 && offset >= 0;
        }
    }

    public String table() {
        return header(RejectionWriter.TABLE);
    }

    /** Empty if Retcon has not written the record. */
    public String reason() {
        return header(RejectionWriter.REASON);
    }

    public String message() {
        return header(RejectionWriter.MESSAGE);
    }

    public boolean isPurged() {
        return message().equals(RejectionWriter.PURGED);
    }

    public boolean isTruncated() {
        return record.headers().containsKey(RejectionWriter.TRUNCATED);
    }

    public Culprit culprit() {
        return new Culprit(
                header(RejectionWriter.TOPIC),
                NumberUtils.toInt(header(RejectionWriter.PARTITION), -1),
                NumberUtils.toLong(header(RejectionWriter.OFFSET), -1),
                NumberUtils.toLong(header(RejectionWriter.TIMESTAMP), -1));
    }

    /** As much of the input record as the rejection holds. */
    public InputRecord asInput() {
        return asInput(culprit().arrival);
    }

    /** The same, as if it had arrived at this time. */
    public InputRecord asInput(long arrival) {
        Culprit culprit = culprit();
        return new InputRecord(
                culprit.topic,
                culprit.partition,
                culprit.offset,
                arrival,
                record.key(),
                record.value(),
                record.headers());
    }

    public boolean isIn(Span span) {
        Culprit culprit = culprit();
        // Without its arrival, all that is known is that the record came before it was rejected.
        long arrival = culprit.arrival >= 0 ? culprit.arrival : Math.min(record.timestamp(), span.until());
        return span.topic().equals(culprit.topic)
                && span.partition() == culprit.partition
                && span.covers(culprit.offset, arrival);
    }

    private String header(String name) {
        return Objects.requireNonNullElse(record.header(name), "");
    }
}
