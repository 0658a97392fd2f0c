package dev.retcon.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.Input;
import dev.retcon.config.Table;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Position;
import dev.retcon.engine.model.Refusal;
import dev.retcon.engine.model.Rejection;
import dev.retcon.engine.orders.Receipt;
import dev.retcon.engine.text.Sha256;
import dev.retcon.engine.timeline.ends.KeyScope;
import dev.retcon.input.DecodedRecord;
import dev.retcon.input.TopicDecoder;
import dev.retcon.input.files.OpenFile;
import dev.retcon.input.mapping.KeyedChange;
import java.io.File;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A file that is an extract or a part of one. It is shown what its records give, and so learns whether it is whole. */
public final class ExtractFile {
    private final String topic;
    private final String taken;
    private final boolean last;
    private @Nullable Position end;
    private @Nullable LogPlace lastRow;
    private final Map<KeyScope, Long> scopeRows = new HashMap<>();

    private long rows;
    private long keyless;
    private boolean cutShort;

    /**
     * @param last whether the extract is to be closed after it
     * @throws Refusal if an input cannot read the time
     */
    public ExtractFile(List<Table> tables, String topic, String taken, boolean last, long now) {
        this.topic = topic;
        this.taken = taken;
        this.last = last;
        for (Table table : tables) {
            DecodedRecord close =
                    new TopicDecoder(table, topic, Input::isExtract).decode(closeRecord(0, 0, now, 1, Map.of()));
            if (!close.rejections().isEmpty()) {
                throw new Refusal(close.rejections().get(0).message());
            }
            close.closeRecords().forEach(closeRecord -> end = closeRecord.end().position());
        }
    }

    public String taken() {
        return taken;
    }

    public boolean isLast() {
        return last;
    }

    /** The record that ends the extract in one partition. It has a Kafka key, since a compacted topic refuses others. */
    public InputRecord closeRecord(int partition, long offset, long now, int partitions, Map<String, byte[]> others) {
        Map<String, byte[]> headers = new HashMap<>(others);
        headers.put(InputRecord.TAKEN_HEADER, taken.getBytes(UTF_8));
        headers.put(InputRecord.CLOSE_HEADER, Integer.toString(partitions).getBytes(UTF_8));
        byte[] key = InputRecord.CLOSE_HEADER.getBytes(UTF_8);
        return new InputRecord(topic, partition, offset, now, key, "{}".getBytes(UTF_8), headers);
    }

    /** A line that is no record, or a record that could not be sent. */
    public synchronized void missed() {
        keyless++;
    }

    void cutShort() {
        cutShort = true;
    }

    public boolean isCutShort() {
        return cutShort;
    }

    long rows() {
        return rows;
    }

    /** What has been learnt so far, for a receipt. */
    public synchronized Receipt.Part part(OpenFile file, boolean closes) {
        Position time = Objects.requireNonNull(end);
        String path = file.isStandardInput()
                ? ""
                : Sha256.hex(new File(file.label())
                        .toPath()
                        .toAbsolutePath()
                        .normalize()
                        .toString());
        // A receipt names a scope by a hash, which is short and holds no part of a key.
        Map<String, Long> scopes = scopeRows.entrySet().stream()
                .collect(Collectors.toMap(
                        scope -> Sha256.hex(scope.getKey().toString()).substring(0, 16), Map.Entry::getValue));
        return new Receipt.Part(
                taken, time.time(), time.nanos(), path, rows, fault(), closes, scopes.isEmpty() ? null : scopes);
    }

    private @Nullable String fault() {
        if (cutShort) {
            return "is cut short, or cannot be read";
        }
        if (keyless > 0) {
            return "is cut short, or has rows whose key cannot be read (" + keyless + ")";
        }
        return rows == 0 ? "has no rows" : null;
    }

    /** Counts the rows that a record of the file gives the inputs with {@code rows: extract}, and those without a key. */
    public void see(DecodedRecord decoded) {
        for (KeyedChange change : decoded.changes()) {
            LogPlace place = change.place();
            boolean isNewRow =
                    lastRow == null || place.offset() > lastRow.offset() || place.element() > lastRow.element();
            if (isNewRow && decoded.inputAt(place).isExtract()) {
                lastRow = place;
                rows++;
                countInScope(decoded, change);
            }
        }
        for (Rejection rejection : decoded.rejections()) {
            if (rejection.entities().isEmpty()
                    && decoded.inputAt(rejection.place()).isExtract()) {
                missed();
            }
        }
    }

    private void countInScope(DecodedRecord decoded, KeyedChange row) {
        List<Integer> columns = decoded.inputAt(row.place()).scope().stream()
                .map(decoded.table().key()::indexOf)
                .toList();
        if (!columns.isEmpty()) {
            scopeRows.merge(KeyScope.of(columns, row.key()), 1L, Long::sum);
        }
    }
}
