package dev.retcon.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.Input;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Reason;
import dev.retcon.engine.model.Rejection;
import dev.retcon.engine.timeline.ends.CloseRecord;
import dev.retcon.input.Decoded;
import dev.retcon.input.Omitting;
import dev.retcon.input.RecordDecoder;
import dev.retcon.job.progress.OpenExtract;
import dev.retcon.job.progress.ReadOffset;
import dev.retcon.job.progress.RunCounts;
import dev.retcon.job.progress.WatchReports;
import dev.retcon.kafka.commits.CommitRecords;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.kafka.connector.Fetched;
import dev.retcon.kafka.orders.OrderLog;
import dev.retcon.mend.erase.Legacy;
import dev.retcon.output.OutputRecord;
import dev.retcon.output.RejectionWriter;
import dev.retcon.state.CloseFormat;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.types.Either;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/**
 * Decodes one input, and holds its changes until the next checkpoint. It has no state: it sends all that it holds, and
 * how far it has read, ahead of each barrier. A plain function has no hook for that.
 */
@SuppressWarnings("NullAway.Init") // The transient fields are set in open().
final class DecodeOperator extends AbstractStreamOperator<Either<Parcel.Changes, Parcel.Ready>>
        implements OneInputStreamOperator<Fetched, Either<Parcel.Changes, Parcel.Ready>>, Decoded {
    /** Close records are broadcast to the timelines in one stream with the orders, so they have the same type. */
    static final OutputTag<Either<Fetched, byte[]>> CLOSE_RECORDS = new OutputTag<>(
            "close-records",
            Types.EITHER(TypeInformation.of(Fetched.class), PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO));

    private static final long serialVersionUID = 1L;

    private static final int LONGEST_WARNING = 2_000;

    private final Submission submission;
    private final Table table;
    private final Input input;

    private transient RecordDecoder decoder;
    private transient @Nullable Legacy legacy;
    private transient Decoded decoded;
    private transient Batches batches;
    private transient RejectionWriter rejections;
    private transient Map<Reason, Counter> rejectionCounts;
    private transient Counter skipped;
    private transient String writer;
    private transient Map<Integer, Long> unreportedOffsets;
    private transient WatchReports watchReports;
    private transient Set<String> openExtracts;
    private transient long read;

    DecodeOperator(Submission submission, Table table, Input input) {
        this.submission = submission;
        this.table = table;
        this.input = input;
    }

    @Override
    public void open() {
        decoder = new RecordDecoder(table, input);
        legacy = submission.legacy(table, input);
        decoded = legacy == null ? this : new Omitting(legacy.omissions(), this);
        int inputs = submission.job().tables().stream()
                .mapToInt(each -> each.inputs().size())
                .sum();
        batches = Batches.of(
                table.name(),
                getRuntimeContext(),
                inputs,
                (key, changes) -> output.collect(new StreamRecord<>(Either.Left(new Parcel.Changes(key, changes)))));
        rejections = submission.rejectionWriter();
        MetricGroup metrics = TableMetrics.groupOf(getMetricGroup(), table);
        rejectionCounts = TableMetrics.rejections(metrics, Reason.values());
        skipped = metrics.counter("changesSkipped");
        writer = UUID.randomUUID().toString();
        unreportedOffsets = new HashMap<>();
        watchReports =
                new WatchReports(table, input, decoder.watch(), writer, () -> Commits.readStable(submission.job()));
        metrics.gauge("newFields", watchReports::newFields);
        openExtracts = new HashSet<>();
    }

    @Override
    public void processElement(StreamRecord<Fetched> element) {
        Fetched fetched = element.getValue();
        unreportedOffsets.put(fetched.partition(), fetched.nextOffset());
        InputRecord record = fetched.record();
        if (record != null) {
            read++;
            if (legacy != null) {
                legacy.meet(record);
            }
            decoder.decode(record, decoded);
            if (input.isExtract()) {
                reportExtract(record);
            }
            byte[] warning = record.headers().get(InputRecord.WARNING_HEADER);
            if (warning != null) {
                String text = new String(warning, 0, Math.min(warning.length, LONGEST_WARNING), UTF_8);
                report(CommitRecords.headerKey(input.topic()), text.isEmpty() ? null : text);
            }
        }
    }

    @Override
    public void change(Key key, Change change) {
        batches.add(key, change);
    }

    @Override
    public void closeRecord(CloseRecord closeRecord) {
        output.collect(
                CLOSE_RECORDS,
                new StreamRecord<>(Either.Right(CloseFormat.write(Map.of(table.name(), List.of(closeRecord))))));
    }

    @Override
    public void rejected(Rejection rejection) {
        Objects.requireNonNull(rejectionCounts.get(rejection.reason())).inc();
        sendReady(writer, rejections.write(rejection));
    }

    @Override
    public void skipped() {
        skipped.inc();
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpointId) {
        flush();
    }

    /** After {@code flink stop --drain}, nothing may be sent with the last barrier. */
    @Override
    public void finish() {
        flush();
    }

    private void flush() {
        batches.flush();
        decoder.flush(decoded::closeRecord);
        watchReports.report(!unreportedOffsets.isEmpty(), this::report);
        if (unreportedOffsets.isEmpty()) {
            return;
        }
        if (legacy != null) {
            legacy.takeNews().forEach(order -> sendReady(writer, OrderLog.recordOf(submission.job(), order)));
        }
        unreportedOffsets.forEach((partition, offset) ->
                report(CommitRecords.progressKey(table, input, partition), new ReadOffset(offset, submission.id())));
        unreportedOffsets.clear();
        report(
                CommitRecords.countsKey(writer),
                new RunCounts(submission.id(), System.currentTimeMillis(), read, skipped.getCount(), 0, 0));
    }

    /** For {@code status}: an extract is open in a partition from its first row to the record that closes it. */
    private void reportExtract(InputRecord record) {
        String taken = record.header(InputRecord.TAKEN_HEADER);
        if (taken == null || taken.length() > OpenExtract.LONGEST_TIME) {
            return;
        }
        String key = CommitRecords.extractKey(table, input, record.partition(), taken);
        if (record.headers().containsKey(InputRecord.CLOSE_HEADER)) {
            openExtracts.remove(key);
            report(key, null);
        } else if (openExtracts.add(key)) {
            report(
                    key,
                    new OpenExtract(
                            table.name(),
                            taken,
                            new LogPlace(input.id(), record.partition(), record.offset(), 0, record.timestamp())));
        }
    }

    private void report(String key, @Nullable Object document) {
        sendReady(key, CommitRecords.of(submission.job(), key, document));
    }

    private void sendReady(String key, OutputRecord record) {
        output.collect(new StreamRecord<>(Either.Right(new Parcel.Ready(key, record))));
    }
}
