package dev.retcon.mend.rebuild.steps;

import dev.retcon.engine.TableKey;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Reason;
import dev.retcon.engine.text.Sha256;
import dev.retcon.input.mapping.Refit;
import dev.retcon.job.ChangePacker;
import dev.retcon.kafka.inputs.RejectedRecord;
import dev.retcon.output.OutputRecord;
import dev.retcon.output.RejectionWriter;
import dev.retcon.state.Documents;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Holds each record against what the job had made of it, and passes on the changes that count from now on. */
public final class RecordJoin implements SortedStep<RecordFact> {
    private static final String WITHHELD =
            "A rebuild has rejected this record. It was not in the table before and may be of an"
                    + " erased key, so its content is left out here. It is still in the input topic.";

    private static final Set<Change.Kind> GIVING_A_ROW =
            Set.of(Change.Kind.PARTIAL, Change.Kind.FULL, Change.Kind.COLUMNS, Change.Kind.RESTORE);

    private final Scope scope;
    private final Results<KeyPart> out;
    private final ChangePacker packer = new ChangePacker();
    private @Nullable Meeting meeting;

    public RecordJoin(Scope scope, Results<KeyPart> out) {
        this.scope = scope;
        this.out = out;
    }

    /** What a record of the rejected topic tells. It is empty unless the record is of one of the scope's logs. */
    public static Optional<RecordFact> oldRejection(Scope scope, InputRecord rejected) {
        RejectedRecord rejection = new RejectedRecord(rejected);
        RejectedRecord.Culprit culprit = rejection.culprit();
        int log = scope.logOf(rejection.table(), culprit.topic());
        if (log < 0 || !culprit.isOneRecord()) {
            return Optional.empty();
        }
        byte[] hash = rejection.message().equals(WITHHELD) ? new byte[0] : hash(rejected.value());
        boolean ofRow = hash.length > 0
                && rejected.value() == null
                && rejection.reason().equals(Reason.OVER_LIMIT.label());
        return Optional.of(new RecordFact(
                RecordFact.Kind.OLD_REJECTION,
                "",
                log,
                culprit.partition(),
                culprit.offset(),
                0,
                0,
                Documents.write(new OldRejection(rejected.partition(), rejected.offset(), hash, ofRow))));
    }

    @Override
    public void take(RecordFact fact) {
        if (fact.log() < 0) {
            keep(fact);
            return;
        }
        if (meeting == null || !meeting.isOf(fact)) {
            finish();
            meeting = new Meeting(fact);
        }
        meeting.take(fact);
    }

    @Override
    public void finish() {
        if (meeting != null) {
            meeting.end();
            meeting = null;
        }
    }

    private void keep(RecordFact stored) {
        String key = scope.cleaned(TableKey.parse(stored.tableKey())).text();
        out.next().accept(new KeyPart(KeyPart.Kind.KEPT, key, stored.offset(), 0, stored.bytes()));
    }

    private static byte[] hash(byte @Nullable [] value) {
        return Sha256.newDigest().digest(value == null ? new byte[0] : value);
    }

    /** One message of a record: the keys that it gives now, and those of them that it was stored for. */
    private static final class Message {
        private final Set<Key> given = new HashSet<>();
        private final Set<Key> traced = new HashSet<>();
        private boolean stored;
    }

    /** All that is known of one offset. */
    private final class Meeting {
        private final long block;
        private final long offset;
        private final Scope.Log log;
        private final String table;
        private final List<OldRejection> oldRejections = new ArrayList<>(0);
        private final Set<OldRejection> standing = new HashSet<>(0);
        private final List<RecordFact> rejections = new ArrayList<>(0);
        private final Map<Integer, Message> messages = new HashMap<>();
        private Map<Key, List<Change>> changes = Map.of();
        private @Nullable RecordFact record;
        private boolean keptForItsSchema;

        Meeting(RecordFact first) {
            block = first.block();
            offset = first.offset();
            log = scope.logs().get(first.log());
            table = log.table().name();
        }

        boolean isOf(RecordFact fact) {
            return fact.offset() == offset && fact.block() == block;
        }

        void take(RecordFact fact) {
            switch (fact.kind()) {
                case OLD_REJECTION -> oldRejections.add(Documents.read(fact.bytes(), OldRejection.class));
                case REJECTION -> rejections.add(fact);
                case REREAD, PURGED, WITHOUT_SCHEMA -> {
                    record = fact;
                    changes = packer.unpack(fact.bytes());
                    changes.forEach((key, all) ->
                            all.forEach(change -> messageOf(change).given.add(key)));
                }
                case STORED -> {
                    if (!isOfRecord(fact)) {
                        keep(fact);
                    } else if (lacksSchema()) {
                        keptForItsSchema = true;
                        keep(fact);
                    } else {
                        trace(fact);
                    }
                }
            }
        }

        /** Whether a stored change stems from this record. A topic that was cut short or made anew uses offsets again. */
        private boolean isOfRecord(RecordFact stored) {
            return record != null
                    && (stored.arrival() == record.arrival()
                            || (stored.arrival() == LogPlace.UNSTAMPED && !log.replaced()));
        }

        private boolean lacksSchema() {
            return record != null && record.kind() == RecordFact.Kind.WITHOUT_SCHEMA;
        }

        private boolean hasState() {
            return Objects.requireNonNull(scope.subjects().get(table)).hasState();
        }

        private void trace(RecordFact stored) {
            Message message = messages.computeIfAbsent(stored.element(), first -> new Message());
            Key key = Refit.key(log.table(), TableKey.parse(stored.tableKey()).key());
            message.stored = true;
            if (message.given.contains(key)) {
                message.traced.add(key);
            }
        }

        void end() {
            if (record == null) {
                return;
            }
            if (keptForItsSchema) {
                count(Tally.LOST_SCHEMAS);
                return;
            }
            if (lacksSchema()
                    && !hasState()
                    && log.wasReadByAny(record.partition(), offset)
                    && oldRejections.isEmpty()) {
                count(Tally.LOST_SCHEMAS);
            }
            count(Tally.RECORDS);
            for (Message message : messages.values()) {
                if (message.stored && !message.given.isEmpty()) {
                    count(message.traced.isEmpty() ? Tally.OTHER_KEY : Tally.SAME_KEY);
                }
            }
            changes.forEach((key, all) -> all.forEach(change -> send(key, change)));
            rejections.forEach(this::reject);
            if (record.kind() != RecordFact.Kind.PURGED) {
                oldRejections.stream().filter(old -> !old.ofRow()).forEach(this::noteRetrial);
            }
        }

        private void noteRetrial(OldRejection old) {
            boolean taken = !standing.contains(old);
            out.findings()
                    .accept(Finding.of(
                            Finding.Kind.RETRIAL, new Finding.Retrial(old.partition(), old.offset(), taken)));
        }

        /** An erase goes ahead of all changes. Under {@code sequence_wins} it also comes in its own turn, which may move it. */
        private void send(Key key, Change change) {
            KeyPart.Kind kind = isUntraced(key, change) ? KeyPart.Kind.UNTRACED : KeyPart.Kind.READ;
            TableKey to = new TableKey(table, key);
            boolean erases = change.kind() == Change.Kind.ERASE;
            if (erases) {
                out.next().accept(KeyPart.of(kind, to, KeyPart.FIRST, change, packer));
            }
            if (!erases
                    || log.table()
                            .rules()
                            .reaches()
                            .containsKey(change.position().place().input())) {
                out.next().accept(KeyPart.of(kind, to, offset, change, packer));
            }
        }

        /** Whether a change was not in the table, for a reason that is not known. A prune is a known one, unless its time may have been another. */
        private boolean isUntraced(Key key, Change change) {
            Message message = messageOf(change);
            boolean onlyMoved = message.stored && message.given.size() == 1;
            return GIVING_A_ROW.contains(change.kind())
                    && hasState()
                    && log.wasRead(change.position().place())
                    && !message.traced.contains(key)
                    && !onlyMoved
                    && !(log.readAsNow() && scope.horizonOf(table).compacts(change))
                    && oldRejections.stream().allMatch(old -> old.hash().length == 0);
        }

        /** A record that the job had read and not stored may be of an erased key, so its content must not be written. */
        private void reject(RecordFact fact) {
            OutputRecord rejection = Documents.read(fact.bytes(), OutputRecord.class);
            Message message = messages.get(fact.element());
            boolean mayBeErased = log.wasReadByAny(fact.partition(), offset) && (message == null || !message.stored);
            byte[] hash = hash(rejection.value());
            List<OldRejection> same = oldRejections.stream()
                    .filter(old -> Arrays.equals(old.hash(), hash) || (mayBeErased && old.hash().length == 0))
                    .toList();
            if (!same.isEmpty()) {
                standing.addAll(same);
                count(Tally.OLD_REJECTIONS);
                return;
            }
            count(Tally.NEW_REJECTIONS);
            OutputRecord written = mayBeErased ? RejectionWriter.withoutContent(rejection, WITHHELD) : rejection;
            out.findings().accept(Finding.of(Finding.Kind.REJECTION, written));
        }

        private Message messageOf(Change change) {
            return messages.computeIfAbsent(change.position().place().element(), first -> new Message());
        }

        private void count(Tally tally) {
            out.tallies().add(tally, table, 1);
        }
    }
}
