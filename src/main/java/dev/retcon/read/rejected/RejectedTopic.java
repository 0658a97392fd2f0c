package dev.retcon.read.rejected;

import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.text.Sha256;
import dev.retcon.input.InputTopics;
import dev.retcon.input.registry.SchemaId;
import dev.retcon.kafka.client.BrokerFaults;
import dev.retcon.kafka.client.TopicReader;
import dev.retcon.kafka.inputs.BrokerInputs;
import dev.retcon.kafka.inputs.RejectedRecord;
import dev.retcon.kafka.inputs.RejectedRecord.Culprit;
import dev.retcon.read.Listing;
import dev.retcon.read.ReadProgress;
import dev.retcon.read.RejectedRows;
import dev.retcon.read.rejected.Closures.Closure;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What {@code show --rejected} prints. */
public final class RejectedTopic {
    private final Job job;
    private final Predicate<RejectedRecord> isOfTables;
    private final boolean all;
    private final ReadProgress progress;
    private final Closures closures;

    /** @param all whether closed rejections are wanted too */
    public RejectedTopic(Job job, List<Table> tables, boolean all, Consumer<String> progress) {
        this.job = job;
        this.all = all;
        this.progress = new ReadProgress(progress);
        List<String> names = tables.stream().map(Table::name).toList();
        isOfTables = rejection -> tables.size() == job.tables().size() || names.contains(rejection.table());
        closures = Closures.read(job);
        closures.consultInputs(this::forEach);
    }

    /** One row for each table that rejects a record. Those of erased keys have no content. */
    public Listing listing() {
        RejectedRows rows = new RejectedRows();
        long[] closed = {0};
        forEach(rejection -> {
            Closure closure = closures.of(rejection);
            if (closure == null || all) {
                String closedBy = closure == null ? null : closure.name().toLowerCase(Locale.ROOT);
                rows.addFromTopic(rejection.record(), closure == Closure.ERASE && !rejection.isPurged(), closedBy);
            } else {
                closed[0]++;
            }
        });
        Listing listing = rows.listing();
        List<String> notes = closed[0] == 0
                ? List.of()
                : List.of("Rejections that are closed, which --all lists: " + closed[0] + ".");
        return new Listing(listing.view(), null, listing.columns(), listing.rows(), List.of(), notes);
    }

    /**
     * Hands over each rejected record once, and returns how many it had to leave out. A rejection may hold only one row of
     * a message, which could not be loaded by itself, so the input's own record is taken for as long as that is there.
     */
    public long records(Consumer<byte[]> out) {
        Set<Culprit> wanted = new HashSet<>();
        forEachWanted(rejection -> {
            // Content that was withheld may be of an erased key, so it is not fetched either.
            if (rejection.record().value() != null) {
                wanted.add(rejection.culprit());
            }
        });
        Set<Culprit> done = new HashSet<>();
        wanted.stream()
                .collect(Collectors.groupingBy(Culprit::topic, TreeMap::new, Collectors.toSet()))
                .forEach((topic, culprits) ->
                        BrokerFaults.ifAllowed(() -> done.addAll(fromInput(topic, culprits, out))));
        Set<Culprit> leftOut = new HashSet<>();
        Set<List<Object>> pieces = new HashSet<>();
        forEachWanted(rejection -> {
            Culprit culprit = rejection.culprit();
            byte[] text = rejection.isTruncated() ? null : textOf(rejection.record());
            if (done.contains(culprit)) {
                return;
            }
            if (text == null) {
                leftOut.add(culprit);
            } else if (pieces.add(
                    List.of(culprit, ByteBuffer.wrap(Sha256.newDigest().digest(text))))) {
                out.accept(text);
            }
        });
        return leftOut.size();
    }

    /** Returns those that it has found and handed over. */
    private Set<Culprit> fromInput(String topic, Set<Culprit> wanted, Consumer<byte[]> out) {
        InputTopics inputs = new BrokerInputs(job);
        Map<Integer, Long> present = inputs.ends(topic);
        Map<Integer, Long> from = new HashMap<>();
        Map<Integer, Long> ends = new HashMap<>();
        for (Culprit culprit : wanted) {
            if (culprit.arrival() >= 0 && culprit.offset() < present.getOrDefault(culprit.partition(), 0L)) {
                from.merge(culprit.partition(), culprit.offset(), Math::min);
                ends.merge(culprit.partition(), culprit.offset() + 1, Math::max);
            }
        }
        Set<Culprit> found = new HashSet<>();
        inputs.scan(topic, from, ends, record -> {
            progress.count(topic);
            Culprit culprit = new Culprit(topic, record.partition(), record.offset(), record.timestamp());
            byte[] text = wanted.contains(culprit) && !closures.erasesAnyOf(record) ? textOf(record) : null;
            if (text != null) {
                found.add(culprit);
                out.accept(text);
            }
            return true;
        });
        return found;
    }

    /** Null for a record without a value, or in a registry's binary framing, which no file of lines can hold. */
    private static byte @Nullable [] textOf(InputRecord record) {
        return SchemaId.isNamedBy(record.with(null, record.value(), record.headers())) ? null : record.value();
    }

    private void forEachWanted(Consumer<RejectedRecord> out) {
        forEach(rejection -> {
            Closure closure = closures.of(rejection);
            if (!rejection.reason().isEmpty() && (closure == null || (all && closure != Closure.ERASE))) {
                out.accept(rejection);
            }
        });
    }

    private void forEach(Consumer<RejectedRecord> out) {
        TopicReader.readStable(job.kafka(), job.rejectedTopic(), record -> {
            progress.count(job.rejectedTopic());
            RejectedRecord rejection = new RejectedRecord(TopicReader.inputOf(record));
            if (isOfTables.test(rejection)) {
                out.accept(rejection);
            }
        });
    }
}
