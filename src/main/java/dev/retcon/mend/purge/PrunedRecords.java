package dev.retcon.mend.purge;

import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.engine.TableKey;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Moment;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.engine.orders.UndoIndex;
import dev.retcon.engine.timeline.MemoryPageStore;
import dev.retcon.engine.timeline.Timeline;
import dev.retcon.engine.timeline.ends.CloseRecord;
import dev.retcon.engine.timeline.prune.Compaction;
import dev.retcon.engine.timeline.prune.Horizon;
import dev.retcon.engine.timeline.report.Corrections;
import dev.retcon.input.DecodedRecord;
import dev.retcon.input.TopicDecoder;
import dev.retcon.input.mapping.KeyedChange;
import dev.retcon.job.ChangePacker;
import dev.retcon.mend.erase.Element;
import dev.retcon.mend.erase.ErasedRecords;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;

/**
 * Finds the input records that horizons have made needless. It compacts each key's changes as the job does, and a record goes
 * only if no table is left with any of it. So a rebuild or a new table still arrives at the current rows.
 *
 * <p>It knows no extract's close and no truncate, and therefore also keeps the last row of a key that these have ended.
 */
final class PrunedRecords {
    private final Job job;
    private final Map<String, Horizon> horizons;
    private final ErasedRecords erased;
    private final UndoIndex undos;
    private final ChangePacker packer = new ChangePacker();
    private final long heapBytes;

    /** The offsets of the records with a change before a horizon, and of those that a table needs. */
    private final Map<TopicPartition, BitSet> old = new HashMap<>();

    private final Map<TopicPartition, BitSet> needed = new HashMap<>();
    private final Map<TableKey, Long> lastArrivals = new HashMap<>();

    /** Hands on the committed records of a topic that the job has read. */
    interface Source {
        void read(String topic, Consumer<InputRecord> out);
    }

    /** The keys whose hash has these lowest bits. One pass over the topics holds the changes of one share. */
    private record Share(int bits, int value) {
        boolean has(TableKey key) {
            return (key.text().hashCode() & ((1 << bits) - 1)) == value;
        }
    }

    /** @param heapBytes how much of the changes one pass may hold */
    PrunedRecords(Job job, OrderHistory orders, ErasedRecords erased, Map<String, String> topicIds, long heapBytes) {
        this.job = job;
        this.horizons = orders.horizons();
        this.erased = erased;
        this.undos = UndoIndex.of(orders.undos(), topicIds);
        this.heapBytes = heapBytes;
    }

    /** The inputs of the tables that have a horizon. */
    Set<String> topics() {
        return job.tables().stream()
                .filter(table -> horizons.containsKey(table.name()))
                .flatMap(table -> table.inputs().stream().map(Input::topic))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    void search(Source source) {
        Deque<Share> shares = new ArrayDeque<>(List.of(new Share(0, 0)));
        while (!shares.isEmpty()) {
            Pass pass = new Pass(shares.remove(), shares);
            for (String topic : topics()) {
                List<TopicDecoder> decoders = InputPurge.decoders(job, topic);
                source.read(topic, record -> pass.take(record, decoders));
            }
            pass.packs.forEach(pass::compact);
        }
    }

    boolean isNeedless(InputRecord record) {
        TopicPartition partition = new TopicPartition(record.topic(), record.partition());
        int offset = Math.toIntExact(record.offset());
        return offsets(old, partition).get(offset)
                && !offsets(needed, partition).get(offset);
    }

    /** By topic, how many records from before a horizon stay. */
    Map<String, Long> staying() {
        Map<String, Long> counts = new HashMap<>();
        old.forEach((partition, offsets) -> counts.merge(
                partition.topic(),
                offsets.stream().filter(offsets(needed, partition)::get).count(),
                Long::sum));
        return counts;
    }

    /** When the change arrived that a key's row at the horizon rests on. It is known only for a table with a log of current rows. */
    long lastArrival(Table table, Key key) {
        return lastArrivals.getOrDefault(new TableKey(table.name(), key), Long.MIN_VALUE);
    }

    /** A key's changes in their order, which under {@code sequence_wins} is not that of their own times. */
    private static List<Change> placed(Table table, List<Change> arrived) {
        Timeline timeline = new Timeline(table.rules());
        MemoryPageStore store = new MemoryPageStore();
        timeline.apply(store, arrived, Corrections.UNHEARD);
        List<Change> placed = new ArrayList<>();
        timeline.changes(store, placed::addAll);
        return placed;
    }

    private static BitSet offsets(Map<TopicPartition, BitSet> all, TopicPartition partition) {
        return all.computeIfAbsent(partition, first -> new BitSet());
    }

    private static void mark(Map<TopicPartition, BitSet> all, LogPlace place) {
        offsets(all, new TopicPartition(place.topic(), place.partition())).set(Math.toIntExact(place.offset()));
    }

    private final class Pass {
        private static final int BYTES_OF_A_KEY = 200;
        private static final int MOST_BITS = 16;

        private final Map<TableKey, ChangePacker.Pack> packs = new HashMap<>();
        private final Deque<Share> later;
        private Share share;
        private long bytes;

        Pass(Share share, Deque<Share> later) {
            this.share = share;
            this.later = later;
        }

        void take(InputRecord record, List<TopicDecoder> decoders) {
            if (record.isEmptied()) {
                return;
            }
            List<Element> gone = erased.judge(record).erased();
            for (TopicDecoder decoder : decoders) {
                DecodedRecord decoded = decoder.decode(record);
                decoded.rejections().forEach(rejection -> mark(needed, rejection.place()));
                decoded.closeRecords().stream()
                        .filter(close -> close.kind() != CloseRecord.Kind.SCOPE_ROW)
                        .forEach(close -> mark(needed, close.place()));
                for (KeyedChange keyed : decoded.changes()) {
                    // An emptied record can stand for only one key of a scope.
                    boolean sharesScopeRow = keyed.place().element() > 0
                            && !decoded.inputAt(keyed.place()).scope().isEmpty();
                    if (sharesScopeRow || keyed.change().kind() == Change.Kind.ERASE) {
                        mark(needed, keyed.place());
                    }
                    take(decoded.table(), keyed, gone);
                }
            }
        }

        private void take(Table table, KeyedChange keyed, List<Element> gone) {
            Change change = keyed.change();
            Horizon horizon = horizons.get(table.name());
            boolean isOld = horizon != null && horizon.compacts(change);
            mark(isOld ? old : needed, keyed.place());
            // A later change bears on the old ones only if it restores their values, or if sequence_wins lets it move
            // them.
            boolean matters = isOld
                    || (horizon != null
                            && (change.kind() == Change.Kind.RESTORE
                                    || !table.rules().reaches().isEmpty()));
            TableKey key = new TableKey(table.name(), keyed.key());
            if (matters && share.has(key) && counts(table, keyed, gone)) {
                ChangePacker.Pack pack = packs.computeIfAbsent(key, first -> new ChangePacker.Pack());
                bytes -= weight(pack);
                packer.add(pack, keyed.key(), change);
                bytes += weight(pack);
                halveIfFull();
            }
        }

        private boolean counts(Table table, KeyedChange keyed, List<Element> gone) {
            return undos.coveringStored(table.name(), keyed.key(), keyed.change()) == null
                    && gone.stream()
                            .noneMatch(element -> element.table().equals(table.name())
                                    && element.key().equals(keyed.key())
                                    && element.place().equals(keyed.place()));
        }

        private void halveIfFull() {
            if (bytes > heapBytes && packs.size() > 1 && share.bits < MOST_BITS) {
                later.add(new Share(share.bits + 1, share.value | 1 << share.bits));
                share = new Share(share.bits + 1, share.value);
                packs.keySet().removeIf(key -> !share.has(key));
                bytes = packs.values().stream().mapToLong(Pass::weight).sum();
            }
        }

        private void compact(TableKey key, ChangePacker.Pack pack) {
            Table table = job.table(key.table());
            Horizon horizon = Objects.requireNonNull(horizons.get(key.table()));
            List<Change> arrived =
                    Objects.requireNonNull(packer.unpack(pack.toBytes()).get(key.key()));
            List<Change> placed = placed(table, arrived);
            List<Change> compacted = placed.stream().filter(horizon::compacts).toList();
            List<Change> left = new ArrayList<>(
                    placed.stream().filter(change -> !horizon.compacts(change)).toList());
            boolean restored = left.stream().anyMatch(change -> change.kind() == Change.Kind.RESTORE);
            left.addAll(Compaction.of(compacted, table.rules(), source -> restored));
            // A moved change has the moment of the one that moved it. Without that one, a rebuild would put it
            // elsewhere.
            Set<Moment> movedTo = left.stream()
                    .filter(change -> change.movedFrom() != null)
                    .map(change -> change.position().moment())
                    .collect(Collectors.toSet());
            compacted.stream()
                    .filter(change -> movedTo.contains(change.position().moment()))
                    .forEach(left::add);
            left.forEach(change -> mark(needed, change.position().place()));
            if (compacted.size() > 1 && table.outputs().stream().anyMatch(OutputPurge::isLogOfCurrentRows)) {
                lastArrivals.put(
                        key,
                        compacted.get(compacted.size() - 1).position().place().arrival());
            }
        }

        private static long weight(ChangePacker.Pack pack) {
            return pack.capacity() == 0 ? 0 : BYTES_OF_A_KEY + pack.capacity();
        }
    }
}
