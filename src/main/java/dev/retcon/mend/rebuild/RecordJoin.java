package dev.retcon.mend.rebuild;

import dev.retcon.engine.TableKey;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.text.Sha256;
import dev.retcon.input.mapping.Refit;
import dev.retcon.job.ChangePacker;
import dev.retcon.mend.rebuild.Piece.Role;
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
import java.util.Set;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/** Holds each record against what the job had made of it, and passes on the changes that count from now on. */
@SuppressWarnings("NullAway.Init") // The transient field is set in open().
final class RecordJoin extends KeyedProcessFunction<Long, Piece, Piece> {
    static final String WITHHELD = "A rebuild has rejected this record. It was not in the table before and may be of an"
            + " erased key, so its content is left out here. It is still in the input topic.";

    private static final long serialVersionUID = 1L;
    private static final Set<Change.Kind> GIVING_A_ROW =
            Set.of(Change.Kind.PARTIAL, Change.Kind.FULL, Change.Kind.COLUMNS, Change.Kind.RESTORE);

    private final Scope scope;
    private transient ChangePacker packer;
    private transient @Nullable Meeting meeting;

    RecordJoin(Scope scope) {
        this.scope = scope;
    }

    static byte[] hash(byte @Nullable [] value) {
        return Sha256.newDigest().digest(value == null ? new byte[0] : value);
    }

    @Override
    public void open(OpenContext context) {
        packer = new ChangePacker();
    }

    @Override
    public void processElement(Piece piece, Context context, Collector<Piece> out) {
        if (piece.log() < 0) {
            out.collect(kept(piece));
            return;
        }
        Meeting last = meeting;
        if (last == null) {
            // This fires when the input ends.
            context.timerService().registerEventTimeTimer(Long.MAX_VALUE);
        } else if (!last.isOf(piece)) {
            last.end(out);
        }
        meeting = last != null && last.isOf(piece) ? last : new Meeting(piece);
        meeting.take(piece, out);
    }

    @Override
    public void onTimer(long timestamp, OnTimerContext context, Collector<Piece> out) {
        Objects.requireNonNull(meeting).end(out);
        meeting = null;
    }

    private Piece kept(Piece stored) {
        TableKey key = TableKey.parse(stored.stateKey());
        Key cleaned = Refit.key(
                Objects.requireNonNull(scope.subjects().get(key.table())).table(), key.key());
        return Piece.of(Role.KEPT, new TableKey(key.table(), cleaned).text(), stored.offset(), stored.bytes());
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
        private final List<byte[]> oldRejections = new ArrayList<>(0);
        private final List<Piece> rejections = new ArrayList<>(0);
        private final Map<Integer, Message> messages = new HashMap<>();
        private Map<Key, List<Change>> changes = Map.of();
        private @Nullable Piece record;
        private boolean keptForItsSchema;

        Meeting(Piece first) {
            block = first.block();
            offset = first.offset();
            log = scope.logs().get(first.log());
            table = log.table().name();
        }

        boolean isOf(Piece piece) {
            return piece.offset() == offset && piece.block() == block;
        }

        void take(Piece piece, Collector<Piece> out) {
            switch (piece.role()) {
                case OLD_REJECTION -> oldRejections.add(piece.bytes());
                case REJECTION -> rejections.add(piece);
                case RECORD -> {
                    record = piece;
                    changes = packer.unpack(piece.bytes());
                    changes.forEach((key, all) ->
                            all.forEach(change -> messageOf(change).given.add(key)));
                }
                default -> {
                    if (!isOfRecord(piece)) {
                        out.collect(kept(piece));
                    } else if (lacksSchema()) {
                        keptForItsSchema = true;
                        out.collect(kept(piece));
                    } else {
                        trace(piece);
                    }
                }
            }
        }

        /** A topic that was cut short or made anew has another record at the offset. */
        private boolean isOfRecord(Piece stored) {
            return record != null
                    && (stored.arrival() == record.arrival()
                            || (stored.arrival() == LogPlace.UNSTAMPED && !log.replaced()));
        }

        private boolean lacksSchema() {
            return record != null && record.element() == Piece.NO_SCHEMA;
        }

        private boolean hasState() {
            return Objects.requireNonNull(scope.subjects().get(table)).hasState();
        }

        private void trace(Piece stored) {
            Message message = messages.computeIfAbsent(stored.element(), first -> new Message());
            Key key = Refit.key(log.table(), TableKey.parse(stored.stateKey()).key());
            message.stored = true;
            if (message.given.contains(key)) {
                message.traced.add(key);
            }
        }

        void end(Collector<Piece> out) {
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
            changes.forEach((key, all) -> all.forEach(change -> {
                Role role = isUntraced(key, change) ? Role.UNTRACED : Role.READ;
                Piece piece = Piece.of(role, new TableKey(table, key), -1, change, packer);
                boolean erases = change.kind() == Change.Kind.ERASE;
                out.collect(erases ? piece.first() : piece);
                // In its own turn, sequence_wins may move it further.
                if (erases
                        && log.table()
                                .rules()
                                .reaches()
                                .containsKey(change.position().place().input())) {
                    out.collect(piece);
                }
            }));
            rejections.forEach(rejection -> reject(rejection, out));
        }

        private boolean isUntraced(Key key, Change change) {
            Message message = messageOf(change);
            boolean onlyMoved = message.stored && message.given.size() == 1;
            return GIVING_A_ROW.contains(change.kind())
                    && hasState()
                    && log.wasRead(change.position().place())
                    && !message.traced.contains(key)
                    && !onlyMoved
                    && oldRejections.stream().allMatch(hash -> hash.length == 0);
        }

        private void reject(Piece piece, Collector<Piece> out) {
            OutputRecord rejection = Documents.read(piece.bytes(), OutputRecord.class);
            Message message = messages.get(piece.element());
            boolean mayBeErased = log.wasReadByAny(piece.partition(), offset) && (message == null || !message.stored);
            byte[] hash = hash(rejection.value());
            if (oldRejections.stream().anyMatch(old -> Arrays.equals(old, hash) || (mayBeErased && old.length == 0))) {
                count(Tally.OLD_REJECTIONS);
                return;
            }
            count(Tally.NEW_REJECTIONS);
            out.collect(
                    mayBeErased
                            ? Piece.finding(Role.REJECTION, RejectionWriter.withoutContent(rejection, WITHHELD))
                            : piece);
        }

        private Message messageOf(Change change) {
            return messages.computeIfAbsent(change.position().place().element(), first -> new Message());
        }

        private void count(Tally tally) {
            tally.add(getRuntimeContext(), table, 1);
        }
    }
}
