package dev.retcon.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.engine.model.InputRecord;
import dev.retcon.reference.Event;
import dev.retcon.reference.Logged;
import dev.retcon.reference.Prunes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the simulation knows of the inputs: every record that was ever sent, and the undos that stand. */
final class SentLog {
    private final List<Entry> entries = new ArrayList<>();
    private final Set<Logged> expired = new HashSet<>();
    private final List<StandingUndo> undos = new ArrayList<>();

    /** @param load null for a record of an extract, since the model tells its sendings apart by their order alone */
    record Entry(
            Operation.Sent sent, Logged logged, @Nullable String load) {}

    /**
     * @param table null for all, also those that are added later
     * @param key null for all
     */
    record StandingUndo(
            Set<Logged> records,
            @Nullable String table,
            @Nullable String key,
            Map<String, Prunes.Horizon> horizons) {
        Prunes.Horizon horizonOf(String name) {
            return horizons.getOrDefault(name, Prunes.Horizon.NONE);
        }

        boolean isFor(String name) {
            return table == null || table.equals(name);
        }
    }

    InputRecord append(Operation.Sent sent, String load, long arrival) {
        Event event = sent.event();
        long offset = partition(event.topic(), event.partition()).count();
        Map<String, byte[]> headers = Event.headersOf(event.json());
        boolean ofExtract = headers.containsKey(InputRecord.TAKEN_HEADER);
        if (!ofExtract) {
            headers.put(InputRecord.LOAD_HEADER, load.getBytes(UTF_8));
        }
        entries.add(new Entry(
                sent,
                new Logged(event.topic(), event.partition(), offset, arrival, event.json()),
                ofExtract ? null : load));
        return new InputRecord(
                event.topic(),
                event.partition(),
                offset,
                arrival,
                null,
                event.json().getBytes(UTF_8),
                headers);
    }

    /** In the order in which they were sent, the expired ones too. */
    List<Entry> entries() {
        return entries;
    }

    Stream<Entry> partition(String topic, int partition) {
        return entries.stream()
                .filter(entry ->
                        entry.logged().topic().equals(topic) && entry.logged().partition() == partition);
    }

    void expire(Logged record) {
        expired.add(record);
    }

    boolean hasExpired(Logged record) {
        return expired.contains(record);
    }

    void add(StandingUndo undo) {
        undos.add(undo);
    }

    Stream<StandingUndo> undosOf(String table, Logged record) {
        return undos.stream().filter(undo -> undo.isFor(table) && undo.records().contains(record));
    }
}
