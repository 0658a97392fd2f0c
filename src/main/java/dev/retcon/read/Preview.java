package dev.retcon.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.Input;
import dev.retcon.config.Table;
import dev.retcon.engine.StandingOrders;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Erasure;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Reason;
import dev.retcon.engine.model.Rejection;
import dev.retcon.engine.orders.Extract;
import dev.retcon.engine.orders.Receipt;
import dev.retcon.engine.timeline.ends.CloseRecord;
import dev.retcon.input.DecodedRecord;
import dev.retcon.input.RecordDecoder;
import dev.retcon.input.TopicDecoder;
import dev.retcon.input.files.FileRecords;
import dev.retcon.input.files.OpenFile;
import dev.retcon.input.files.RecordFiles;
import dev.retcon.input.files.Remarks;
import dev.retcon.input.watch.Observations;
import dev.retcon.load.ExtractFile;
import dev.retcon.read.explain.Explanation;
import dev.retcon.read.explain.FoundChange;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Takes files through the job's own decoding as one log. Each file is one batch for each of its keys. */
public final class Preview {
    private final Table declared;
    private final InstantSource clock;
    private final Query query;
    private final Remarks remarks;
    private final Map<String, TopicDecoder> decoders = new LinkedHashMap<>();
    private final MemoryTable table;
    private final RejectedRows rejectedRows = new RejectedRows();

    /** By its number among the rejected rows, the keys of each rejection that an erase may still cover. */
    private final Map<Integer, List<Key>> rejectedKeys = new HashMap<>();

    /** Null unless the query asks for one. */
    private final @Nullable Explanation explanation;

    private final List<Receipt> receipts = new ArrayList<>();
    private Optional<String> objection = Optional.empty();
    private long offset;
    private long arrival = Long.MIN_VALUE;
    private @Nullable String lastTopic;
    private long skipped;
    private boolean rejectedAny;

    public Preview(Table table, Query query, InstantSource clock, Remarks remarks) {
        this.declared = table;
        this.clock = clock;
        this.query = query;
        this.remarks = remarks;
        this.table = new MemoryTable(table, query, clock);
        Key explained = query.view() == View.EXPLANATION ? query.key() : null;
        this.explanation = explained == null
                ? null
                : new Explanation(table, explained, StandingOrders.none(table.name(), table.rules()), false, clock);
        for (Input input : table.inputs()) {
            decoders.computeIfAbsent(input.topic(), topic -> new TopicDecoder(table, topic));
        }
    }

    public void take(OpenFile file, String topic, @Nullable ExtractFile extract, RecordFiles reader) {
        // Between topics, only the arrival tells which record came first, also where the clock stands still.
        arrival = Math.max(clock.millis(), topic.equals(lastTopic) ? arrival : arrival + 1);
        lastTopic = topic;
        FileChanges changes = new FileChanges(file, topic, extract);
        reader.read(file.label(), file.content(), changes);
        if (extract != null) {
            note(file, topic, extract.part(file, false));
            objection = Extract.objection(receipts);
        }
        if (extract != null && extract.isLast()) {
            note(file, topic, extract.part(file, true));
            changes.decode(extract.closeRecord(0, offset++, arrival, 1, Map.of()));
        }
        table.take(
                changes.batches,
                changes.closeRecords,
                (key, tooLarge) ->
                        reject(file, changes.lastLines.getOrDefault(key, 0L), Reason.OVER_LIMIT, tooLarge, null));
    }

    /** Why {@code load} would not close the extract of the last file. A preview does, as that harms nothing. */
    public Optional<String> objection() {
        return objection;
    }

    private void note(OpenFile file, String topic, Receipt.Part part) {
        receipts.add(new Receipt("", receipts.size(), 0, file.name(), topic, topic, Map.of(), List.of(), 0, part));
    }

    public Listing listing() {
        remark();
        return query.view() == View.REJECTED
                ? rejectedRows.listing(row -> anyErased(rejectedKeys.getOrDefault(row, List.of())))
                : table.listing();
    }

    /** Of the query's key. */
    public Explanation explanation() {
        remark();
        Erasure erasure = table.erasure(Objects.requireNonNull(query.key()));
        Explanation ofKey = Objects.requireNonNull(explanation);
        if (erasure != null) {
            ofKey.erase(erasure.change(LogPlace.UNSTAMPED));
        }
        return ofKey;
    }

    private void remark() {
        List<RecordDecoder> all = decoders.values().stream()
                .flatMap(topic -> topic.decoders().stream())
                .toList();
        RecordDecoder.seenBy(all).warnings(declared, () -> Observations.NONE).forEach(remarks::warning);
        LongSummaryStatistics waiting = table.dueTimes();
        if (waiting.getCount() > 0) {
            remarks.message("Changes that wait for their time: " + waiting.getCount() + ", the first until "
                    + Instant.ofEpochMilli(waiting.getMin()) + ". --now sets the clock.");
        }
        if (skipped > 0) {
            remarks.message("Events skipped as not meant for this table: " + skipped + ".");
        }
    }

    public boolean rejectedAny() {
        return rejectedAny;
    }

    private boolean anyErased(List<Key> keys) {
        return keys.stream().anyMatch(key -> table.erasure(key) != null);
    }

    private void reject(OpenFile file, long line, Reason reason, String message, byte @Nullable [] bytes) {
        rejectedAny = true;
        remarks.rejection(file.label(), line, reason.label(), message);
        if (query.view() == View.REJECTED) {
            rejectedRows.addFromFile(file.label(), line, reason.label(), message, bytes);
        }
    }

    /** The changes of one file, by key in order of first appearance. */
    private final class FileChanges implements FileRecords {
        private final OpenFile file;
        private final String topic;
        private final Map<String, byte[]> headers;

        private final Map<Key, List<Change>> batches = new LinkedHashMap<>();
        private final Map<Key, Long> lastLines = new HashMap<>();
        private long currentLine;

        private final List<CloseRecord> closeRecords = new ArrayList<>();
        private final @Nullable ExtractFile extract;

        FileChanges(OpenFile file, String topic, @Nullable ExtractFile extract) {
            this.topic = topic;
            this.file = file;
            this.extract = extract;
            headers = new HashMap<>(Map.of(InputRecord.FILE_HEADER, file.name().getBytes(UTF_8)));
            // Each file counts as a load of its own, so a field that the first one lacks is new.
            headers.put(InputRecord.LOAD_HEADER, ("preview-" + offset).getBytes(UTF_8));
            if (extract != null) {
                headers.put(InputRecord.TAKEN_HEADER, extract.taken().getBytes(UTF_8));
            }
        }

        @Override
        public void record(long line, byte[] json) {
            currentLine = line;
            decode(new InputRecord(topic, 0, offset++, arrival, null, json, headers));
        }

        void decode(InputRecord record) {
            DecodedRecord decoded = Objects.requireNonNull(decoders.get(topic)).decode(record);
            if (extract != null) {
                extract.see(decoded);
            }
            decoded.changes().forEach(keyed -> add(keyed.key(), keyed.change()));
            decoded.closeRecords().forEach(this::add);
            decoded.rejections().forEach(this::add);
            skipped += decoded.skipped();
        }

        @Override
        public void bad(long line, Reason reason, String message, byte[] bytes) {
            reject(file, line, reason, message, bytes);
            if (extract != null) {
                extract.missed();
            }
        }

        @Override
        public void remark(String text) {
            remarks.warning(text);
        }

        @Override
        public void header(Optional<String> doubt) {
            doubt.ifPresent(remarks::warning);
        }

        private void add(Key key, Change change) {
            // The key may be erased along with another that it was merged into.
            boolean reachesOthers = change.kind() == Change.Kind.ERASE || change.kind() == Change.Kind.MERGE;
            if (query.key() == null || query.key().equals(key) || reachesOthers) {
                batches.computeIfAbsent(key, first -> new ArrayList<>(2)).add(change);
                lastLines.put(key, currentLine);
            }
            if (explanation != null && key.equals(query.key())) {
                explanation.add(new FoundChange(change, file.label() + ":" + currentLine, null, false));
            }
        }

        private void add(CloseRecord closeRecord) {
            closeRecords.add(closeRecord);
            if (explanation != null) {
                explanation.add(closeRecord, new FoundChange(closeRecord.end(), file.label(), null, false));
            }
        }

        private void add(Rejection rejection) {
            if (query.view() == View.REJECTED && !rejection.entities().isEmpty()) {
                rejectedKeys.put(rejectedRows.size(), rejection.entities());
            }
            boolean erased = anyErased(rejection.entities());
            reject(
                    file,
                    currentLine,
                    rejection.reason(),
                    erased ? RejectedRows.ERASED : rejection.message(),
                    rejection.value());

            if (explanation != null && rejection.entities().contains(query.key())) {
                explanation.add(rejection, file.label() + ":" + currentLine);
            }
        }
    }
}
