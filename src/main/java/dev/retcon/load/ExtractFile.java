package dev.retcon.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.Input;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Position;
import dev.retcon.engine.model.Refusal;
import dev.retcon.engine.model.Rejection;
import dev.retcon.engine.orders.Receipt;
import dev.retcon.engine.text.Sha256;
import dev.retcon.engine.timeline.ends.CloseRecord;
import dev.retcon.input.Decoded;
import dev.retcon.input.RecordDecoder;
import dev.retcon.input.files.OpenFile;
import java.io.File;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A file that is an extract or a part of one. It is shown what its records give, and so learns whether it is whole. */
public final class ExtractFile implements Decoded {
    private final String topic;
    private final String taken;
    private final boolean last;
    private @Nullable Position end;
    private @Nullable LogPlace lastRow;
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
            for (Input input : table.inputsOf(topic)) {
                if (input.isExtract()) {
                    new RecordDecoder(table, input).decode(closeRecord(0, 0, now, 1, Map.of()), this);
                }
            }
        }
    }

    public String taken() {
        return taken;
    }

    public boolean isLast() {
        return last;
    }

    /** It has a key, by which {@link #rejected} tells it from a row. */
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
        return new Receipt.Part(taken, time.time(), time.nanos(), path, rows, fault(), closes);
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

    @Override
    public void change(Key key, Change change) {
        LogPlace place = change.position().place();
        if (lastRow == null || place.offset() > lastRow.offset() || place.element() > lastRow.element()) {
            lastRow = place;
            rows++;
        }
    }

    @Override
    public void closing(CloseRecord closing) {
        end = closing.end().position();
    }

    @Override
    public void rejected(Rejection rejection) {

        if (rejection.key() != null) {
            throw new Refusal(rejection.message());
        }
        if (rejection.entities().isEmpty()) {
            missed();
        }
    }

    @Override
    public void skipped() {
        // It is no row of this extract.
    }
}
