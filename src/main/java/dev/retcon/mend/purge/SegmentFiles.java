package dev.retcon.mend.purge;

import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Refusal;
import dev.retcon.kafka.client.TopicReader;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.record.DefaultRecordBatch;
import org.apache.kafka.common.record.MemoryRecords;
import org.apache.kafka.common.record.MemoryRecordsBuilder;
import org.apache.kafka.common.record.Record;
import org.apache.kafka.common.record.RecordBatch;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.utils.ByteBufferOutputStream;
import org.apache.kafka.common.utils.Utils;

/**
 * The log files of the embedded broker. A rewritten batch keeps its offsets, its producer and its sequence numbers, even if it
 * is left empty, and transaction markers are never touched. So the broker derives the same state of its producers as before.
 */
final class SegmentFiles {
    private static final String LOG = ".log";
    private static final List<String> INDEXES = List.of(".index", ".timeindex");

    private final Path data;
    private final Path draft;
    private final Runnable progress;

    /** @param progress is called for each record that has been changed */
    SegmentFiles(Path data, Runnable progress) {
        this.data = data;
        this.draft = data.resolveSibling("purge-draft");
        this.progress = progress;
    }

    /** Deletes the segments that compaction has replaced, which a broker leaves lying if it stops within a minute. */
    void deleteReplaced() {
        for (File partition : Objects.requireNonNull(data.toFile().listFiles(File::isDirectory))) {
            File[] replaced = partition.listFiles(file -> file.getName().endsWith(LOG + ".deleted"));
            Arrays.stream(ArrayUtils.nullToEmpty(replaced, File[].class)).forEach(FileUtils::deleteQuietly);
        }
    }

    /** The broker must be down. The offsets are in ascending order. */
    void rewrite(TopicPartition partition, long[] offsets, Edits.Editor editor) {
        try {
            List<Path> segments = segments(partition);
            for (int i = 0; i < segments.size(); i++) {
                long last = i + 1 < segments.size() ? baseOffset(segments.get(i + 1)) - 1 : Long.MAX_VALUE;
                if (anyWithin(offsets, baseOffset(segments.get(i)), last)) {
                    writeDraft(segments.get(i), partition, offsets, editor);
                    replace(segments.get(i));
                }
            }
        } catch (IOException e) {
            FileUtils.deleteQuietly(draft.toFile());
            throw failed(e);
        }
    }

    private void writeDraft(Path segment, TopicPartition partition, long[] offsets, Edits.Editor editor)
            throws IOException {
        try (FileChannel in = FileChannel.open(segment);
                FileChannel out = FileChannel.open(
                        draft,
                        StandardOpenOption.CREATE,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.TRUNCATE_EXISTING)) {
            ByteBuffer bytes = in.map(FileChannel.MapMode.READ_ONLY, 0, in.size());
            int position = 0;
            for (RecordBatch batch : MemoryRecords.readableRecords(bytes).batches()) {
                Utils.writeFully(
                        out,
                        anyWithin(offsets, batch.baseOffset(), batch.lastOffset())
                                ? edited(batch, partition, offsets, editor)
                                : bytes.slice(position, batch.sizeInBytes()));
                position += batch.sizeInBytes();
            }
            out.force(true);
        }
    }

    /** The indexes go first, so that no kill leaves them beside a log that they do not fit. The broker makes new ones. */
    private void replace(Path segment) throws IOException {
        for (String index : INDEXES) {
            Files.deleteIfExists(
                    segment.resolveSibling(segment.getFileName().toString().replace(LOG, index)));
        }
        Utils.flushDir(segment.getParent());
        Files.move(draft, segment, StandardCopyOption.ATOMIC_MOVE);
        Utils.flushDir(segment.getParent());
    }

    private ByteBuffer edited(RecordBatch batch, TopicPartition partition, long[] offsets, Edits.Editor editor) {
        // A new checksum must not bless bytes that the disk has damaged.
        batch.ensureValid();
        MemoryRecordsBuilder builder = builderLike(batch);
        for (Record record : batch) {
            if (Arrays.binarySearch(offsets, record.offset()) < 0) {
                builder.append(record);
                continue;
            }
            InputRecord edited = editor.edit(inputOf(partition, record));
            if (edited != null) {
                builder.appendWithOffset(
                        record.offset(), record.timestamp(), edited.key(), edited.value(), headers(record, edited));
            }
            progress.run();
        }
        if (builder.numRecords() == 0) {
            builder.abort();
            return emptied(batch);
        }
        builder.overrideLastOffset(batch.lastOffset());
        return builder.build().buffer();
    }

    private static MemoryRecordsBuilder builderLike(RecordBatch batch) {
        return new MemoryRecordsBuilder(
                new ByteBufferOutputStream(batch.sizeInBytes()),
                batch.magic(),
                Compression.of(batch.compressionType()).build(),
                batch.timestampType(),
                batch.baseOffset(),
                batch.timestampType() == TimestampType.LOG_APPEND_TIME
                        ? batch.maxTimestamp()
                        : RecordBatch.NO_TIMESTAMP,
                batch.producerId(),
                batch.producerEpoch(),
                batch.baseSequence(),
                batch.isTransactional(),
                batch.isControlBatch(),
                batch.partitionLeaderEpoch(),
                Integer.MAX_VALUE,
                batch.deleteHorizonMs().orElse(RecordBatch.NO_TIMESTAMP));
    }

    private static ByteBuffer emptied(RecordBatch batch) {
        ByteBuffer header = ByteBuffer.allocate(DefaultRecordBatch.RECORD_BATCH_OVERHEAD);
        DefaultRecordBatch.writeEmptyHeader(
                header,
                batch.magic(),
                batch.producerId(),
                batch.producerEpoch(),
                batch.baseSequence(),
                batch.baseOffset(),
                batch.lastOffset(),
                batch.partitionLeaderEpoch(),
                batch.timestampType(),
                batch.maxTimestamp(),
                batch.isTransactional(),
                batch.isControlBatch());
        return header.flip();
    }

    private static InputRecord inputOf(TopicPartition partition, Record record) {
        return new InputRecord(
                partition.topic(),
                partition.partition(),
                record.offset(),
                record.timestamp(),
                Utils.toNullableArray(record.key()),
                Utils.toNullableArray(record.value()),
                TopicReader.lastValues(record.headers()));
    }

    /** A header that the edit has left alone keeps its place, and its earlier values if it was repeated. */
    private static Header[] headers(Record original, InputRecord edited) {
        Map<String, byte[]> before = TopicReader.lastValues(original.headers());
        Predicate<String> isUnchanged =
                name -> Arrays.equals(before.get(name), edited.headers().get(name));
        return Stream.concat(
                        Arrays.stream(original.headers()).filter(header -> isUnchanged.test(header.key())),
                        edited.headers().keySet().stream()
                                .filter(isUnchanged.negate())
                                .map(name ->
                                        new RecordHeader(name, edited.headers().get(name))))
                .toArray(Header[]::new);
    }

    private static boolean anyWithin(long[] offsets, long first, long last) {
        int found = Arrays.binarySearch(offsets, first);
        int next = found >= 0 ? found : -found - 1;
        return next < offsets.length && offsets[next] <= last;
    }

    private List<Path> segments(TopicPartition partition) throws IOException {
        try (Stream<Path> files = Files.list(data.resolve(partition.toString()))) {
            return files.filter(file -> file.toString().endsWith(LOG)).sorted().toList();
        }
    }

    private static long baseOffset(Path segment) {
        return Long.parseLong(segment.getFileName().toString().replace(LOG, ""));
    }

    private Refusal failed(IOException cause) {
        return new Refusal("The purge cannot rewrite the files in " + data + " (" + cause
                + "). It needs room for one more segment of 128 MB. Nothing is lost, and the next run tries again.");
    }
}
