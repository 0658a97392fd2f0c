package dev.retcon.input;

import dev.retcon.config.Input;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Rejection;
import dev.retcon.engine.timeline.ends.CloseRecord;
import dev.retcon.input.codec.Codec;
import dev.retcon.input.codec.Codecs;
import dev.retcon.input.format.Event;
import dev.retcon.input.format.SourceFormat;
import dev.retcon.input.mapping.ChangeReader;
import dev.retcon.input.mapping.Filter;
import dev.retcon.input.mapping.KeyedChange;
import dev.retcon.input.mapping.NullValues;
import dev.retcon.input.mapping.RecordParts;
import dev.retcon.input.mapping.RowMember;
import dev.retcon.input.mapping.Truncates;
import dev.retcon.input.registry.SchemaId;
import dev.retcon.input.value.BadRecord;
import dev.retcon.input.value.CanonicalJson;
import dev.retcon.input.value.Fields;
import dev.retcon.input.value.Items;
import dev.retcon.input.value.Node;
import dev.retcon.input.value.WallClocks;
import dev.retcon.input.watch.InputWatch;
import dev.retcon.input.watch.Observations;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns the records of one input into the changes of one table, for one thread. Only a registry that fails makes it
 * throw: each object in a record gives all of its changes, or one rejection, or is skipped.
 *
 * <pre>
 * bytes -> Codec -> Fields -> SourceFormat -> Event -> Filter -> ChangeReader -> Change
 * </pre>
 */
public final class RecordDecoder {
    private final String table;
    private final Input input;
    private final Codecs codecs;
    private final SourceFormat format;
    private final Filter filter;
    private final Truncates truncates;
    private final InputWatch watch;
    private final ChangeReader changes;
    private final @Nullable RowMember rowMember;
    private final NullValues nulls;
    private final boolean hashes;

    public RecordDecoder(Table table, Input input) {
        this.table = table.name();
        this.input = input;
        this.codecs = new Codecs(table.registry(), input.topic());
        this.format = SourceFormat.of(input);
        this.filter = new Filter(table, input);
        this.truncates = new Truncates(table, input);
        this.watch = new InputWatch(table, input);
        this.changes = new ChangeReader(table, input, format);
        this.rowMember = input.row() == null ? null : new RowMember(input.row(), input, changes);
        this.nulls = new NullValues(input);
        this.hashes = table.inputs().stream().anyMatch(each -> each.hmacKey() != null);
    }

    public void decode(InputRecord record, Decoded out) {
        new Reading(record, out).run();
    }

    /** Hands on all that it holds back, so that a new decoder can go on with the next record. */
    public void flush(Consumer<CloseRecord> out) {
        changes.flushScopes(out);
    }

    /** What the records so far have shown of their names. */
    public InputWatch watch() {
        return watch;
    }

    public static Observations seenBy(List<RecordDecoder> decoders) {
        return decoders.stream()
                .map(decoder -> decoder.watch.observations())
                .reduce(Observations.NONE, Observations::plus);
    }

    /** Decodes one record, and numbers its elements. */
    private final class Reading implements Codec.Messages {
        private final InputRecord record;
        private final RecordParts parts;
        private final RejectionAllowance allowance;
        private final Decoded out;

        /** How many elements have been dealt with, which is the place of the next. */
        private int done;

        Reading(InputRecord record, Decoded out) {
            this.record = record;
            this.parts = new RecordParts(record, codecs, nulls, input.timeZone());
            this.allowance = new RejectionAllowance(record);
            this.out = out;
        }

        void run() {
            byte[] value = record.value();
            if (record.headers().containsKey(InputRecord.CLOSE_HEADER)) {
                close();
            } else if (value == null) {
                tombstone();
            } else if (value.length == 0 && record.headers().containsKey(InputRecord.listedHeader(table, input.id()))) {
                purgedRow();
            } else {
                codecs.read(value, record.headers(), this);
            }
            allowance.settle(out);
            if (done == 0) {
                out.skipped();
            }
        }

        /** Reads the record that ends an extract. An input that is no extract skips it. */
        private void close() {
            if (input.isExtract()) {
                LogPlace place = nextPlace();
                try {
                    changes.readClose(record, place).forEach(out::closeRecord);
                } catch (BadRecord fault) {
                    reject(fault, place, record.value());
                }
            }
        }

        /**
         * Reads an extract's row that a purge has emptied. It has no values, but keeps the extract from ending its key.
         */
        private void purgedRow() {
            LogPlace place = nextPlace();
            String key = Objects.requireNonNull(record.header(InputRecord.listedHeader(table, input.id())));
            Change spared = changes.readSpared(record, place);
            if (spared == null || !key.startsWith("[") || !key.endsWith("]")) {
                out.skipped();
                return;
            }
            try {
                noteScope(new Key(key), place);
                out.change(new Key(key), spared);
            } catch (BadRecord fault) {
                reject(fault, place, record.value());
            }
        }

        /** Unreadable bytes fail for every input of the topic, so only the table's first input reports them. */
        @Override
        public void bad(BadRecord fault, byte[] bytes) {
            out.message(done);
            LogPlace place = nextPlace();
            if (input.id().ordinal() == 0) {
                reject(fault, place, bytes);
            }
        }

        @Override
        public void message(Fields sent, Supplier<byte[]> bytes) {
            out.message(done);
            Fields message = (Fields) WallClocks.inZone(sent, input.timeZone());
            RowMember member = rowMember;
            if (member == null) {
                readByFormat(message, bytes);
                return;
            }
            Node row;
            try {
                row = member.find(message);
            } catch (BadRecord ambiguous) {
                reject(ambiguous, nextPlace(), bytes.get());
                return;
            }
            if (row instanceof Items rows && rows.isEmpty()) {
                read(message, () -> member.eventsWithoutRows(message, parts), bytes);
            } else if (row instanceof Items rows) {
                rows.forEach(each ->
                        read(message, () -> List.of(member.event(each, message, parts)), () -> CanonicalJson.of(each)
                                .json()));
            } else {
                read(message, () -> List.of(member.event(row, message, parts)), bytes);
            }
        }

        private void readByFormat(Fields message, Supplier<byte[]> bytes) {
            String member = format.batchMember();
            if (member == null || !(message.get(member) instanceof Items batch)) {
                read(message, () -> format.read(message), bytes);
                return;
            }
            out.batch(member);
            batch.forEach(each -> {
                Fields inner = each instanceof Fields fields ? fields : Fields.EMPTY;
                read(inner, () -> format.read(inner), () -> CanonicalJson.of(each)
                        .json());
            });
        }

        /** One message, or one of its rows. */
        private void read(Fields message, Supplier<List<Event>> events, Supplier<byte[]> bytes) {
            LogPlace place = nextPlace();
            List<KeyedChange> found = new ArrayList<>(1);
            List<Event> all = List.of();
            CloseRecord truncate = null;
            try {
                all = unlessSkipped(message, events);
                for (Event event : all) {
                    watch.see(event, parts);
                    if (truncates.claims(event, parts)) {
                        boolean counts = filter.admitsTruncate(event, parts) && truncates.counts(event, parts);
                        truncate = counts ? changes.readTruncate(event, parts, place) : truncate;
                    } else if (filter.admits(event, parts)) {
                        watch.seeAdmitted(event, parts, record);
                        changes.read(event, parts, place, found);
                    } else if (filter.ends(event, parts)) {
                        changes.readExit(event, parts, place, found);
                    }
                    if (event.before() != null && filter.admitsDelete(event.before(), event, parts)) {
                        changes.readKeyChange(event, event.before(), parts, place, found);
                    }
                }
                if (!found.isEmpty() && found.get(0).change().kind() != Change.Kind.ERASE) {
                    noteScope(found.get(0).key(), place);
                }
            } catch (BadRecord fault) {
                List<Key> keys = all.stream()
                        .map(event -> changes.keyOf(event, parts))
                        .filter(Objects::nonNull)
                        .toList();
                reject(fault, place, bytes.get(), keys);
                Change spared = changes.readSpared(record, place);
                if (spared != null) {
                    keys.forEach(key -> out.change(key, spared));
                }
                return;
            }
            if (truncate != null) {
                out.closeRecord(truncate);
            } else if (found.isEmpty()) {
                out.skipped();
            }
            for (KeyedChange keyed : found) {
                watch.see(keyed.change());
                out.change(keyed.key(), keyed.change());
            }
        }

        private void noteScope(Key key, LogPlace place) {
            CloseRecord first = changes.readScope(key, record, place);
            if (first != null) {
                out.closeRecord(first);
            }
        }

        /** What {@code only_when} skips is not rejected, and neither is what {@code truncate_when} claims. */
        private List<Event> unlessSkipped(Fields message, Supplier<List<Event>> events) {
            try {
                return events.get();
            } catch (BadRecord fault) {
                Fields envelope = format.envelope(message);
                Event unusable = Event.of(Change.Kind.PARTIAL, envelope, envelope);
                if (truncates.claims(unusable, parts)) {
                    return List.of(unusable);
                }
                if (filter.admits(unusable, parts)) {
                    throw fault;
                }
                return List.of();
            }
        }

        @Override
        public void tombstone() {
            LogPlace place = nextPlace();
            KeyedChange delete = null;
            try {
                if (input.tombstones() == Input.Tombstones.DELETE) {
                    Fields keyFields = parts.key() instanceof Fields fields ? fields : Fields.EMPTY;
                    Event event = new Event(Change.Kind.DELETE, keyFields, Fields.EMPTY, null, List.of(), true);
                    if (filter.admits(event, parts)) {
                        delete = changes.readTombstone(event, parts, place);
                    }
                }
            } catch (BadRecord fault) {
                reject(fault, place, record.value());
                return;
            }
            if (delete == null) {
                out.skipped();
            } else {
                out.change(delete.key(), delete.change());
            }
        }

        private LogPlace nextPlace() {
            return new LogPlace(input.id(), record.partition(), record.offset(), done++, record.timestamp());
        }

        private void reject(BadRecord fault, LogPlace place, byte @Nullable [] bytes) {
            reject(fault, place, bytes, List.of());
        }

        private void reject(BadRecord fault, LogPlace place, byte @Nullable [] bytes, List<Key> keys) {
            if (record.isPurged()) {
                out.skipped();
                return;
            }
            String message = hashes ? fault.discreetMessage() : fault.message();
            Rejection rejection = new Rejection(
                    fault.reason(),
                    message,
                    table,
                    place,
                    record.key(),
                    bytes,
                    SchemaId.headersFor(record, bytes),
                    keys);
            if (allowance.covers(rejection)) {
                out.rejected(rejection);
            }
        }
    }
}
