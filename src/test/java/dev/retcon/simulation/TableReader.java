package dev.retcon.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.Output;
import dev.retcon.config.Table;
import dev.retcon.kafka.client.Partitions;
import dev.retcon.output.OutputRecord;
import dev.retcon.output.RejectionWriter;
import dev.retcon.reference.Events;
import dev.retcon.reference.Model;
import dev.retcon.reference.OutputChecker;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads one table's outputs as a consumer would, and holds them against the expected table. */
final class TableReader {
    private static final Pattern VALUES = Pattern.compile("\"(tier|name|note|home)\":");

    /** By output. */
    private final Map<String, String> topics = new HashMap<>();

    private final ExpectedTable expected;
    private final Map<String, OutputChecker> outputs = new HashMap<>();
    private final List<String> rejected = new ArrayList<>();

    private final List<Recollection> recollections =
            Stream.of(Output.Rows.values()).map(Recollection::new).toList();

    // These tell what the last operation did.
    private final List<OutputRecord> written = new ArrayList<>();
    private int changes;
    private boolean released;
    private int releasesBefore;
    private int erasuresBefore;
    private int erasures;

    TableReader(String job, ExpectedTable expected) {
        this.expected = expected;
        for (String output : JobFiles.OUTPUTS) {
            topics.put(output, JobFiles.topic(job, expected.name, output));
            outputs.put(
                    topicOf(output),
                    OutputChecker.of(expected.settings(), output.split("\\.")[0], output.split("\\.")[1]));
        }
    }

    void read(Product.Written news) {
        if (expected.validToWasEdited()) {
            outputs.values().forEach(OutputChecker::allowEitherValidTo);
        }
        written.clear();
        for (OutputRecord record : news.records()) {
            OutputChecker output = outputs.get(record.topic());
            if (output != null) {
                written.add(record);
                recollections.forEach(each -> each.take(record));
                output.accept(
                        Partitions.of(Objects.requireNonNull(record.entity()), 7),
                        Objects.requireNonNull(record.key()),
                        record.value());
            } else if (header(record, RejectionWriter.TABLE).equals(expected.name)) {
                rejected.add(Stream.of(RejectionWriter.TOPIC, RejectionWriter.PARTITION, RejectionWriter.OFFSET)
                        .map(name -> header(record, name))
                        .collect(Collectors.joining("/")));
            }
        }
        released = expected.releases() > releasesBefore;
        changes = released ? Integer.MAX_VALUE : news.changes().getOrDefault(expected.name, Integer.MAX_VALUE);
        releasesBefore = expected.releases();
        erasures = expected.model().erasures() - erasuresBefore;
        erasuresBefore = expected.model().erasures();
    }

    /** Each output replays to the model's table, and no erased value is in a row or in the state. */
    void check(Optional<String> storedBytes, Supplier<Table> table) {
        Model model = expected.model();
        Set<String> erased = model.erasedNotes();
        List<String> history = model.history();
        List<String> current = model.current();
        for (String output : JobFiles.OUTPUTS) {
            OutputChecker reader = outputs.get(topicOf(output));
            reader.checkComplete();
            List<String> rows = reader.rows();
            List<String> wanted = output.startsWith("history") ? history : current;
            requireNone(erased, rows, "erased notes in " + topicOf(output));
            if (!rows.equals(wanted)) {
                requireEqual(model.comparable(rows), model.comparable(wanted), topicOf(output));
            }
        }
        for (Recollection each : recollections) {
            each.remember(outputs.get(topicOf(each.upsertSuffix)).rows(), table, erased);
        }
        requireEqual(
                rejected.stream()
                        .filter(place -> !expected.mayOmit(place))
                        .sorted()
                        .toList(),
                expected.rejected(),
                "the rejected records of " + expected.name);
        if (storedBytes.isPresent()) {
            requireNone(erased, List.of(storedBytes.get()), "erased notes in the state of " + expected.name);
            requireNone(
                    expected.model().prunedNotes(),
                    List.of(storedBytes.get()),
                    "pruned notes in the state of " + expected.name);
            for (String note : Events.notesIn(
                    String.join("", outputs.get(topicOf("current.upsert")).rows()))) {
                require(storedBytes.get().contains(note), "the search of the state is blind to " + note);
            }
        }
    }

    /** How many changes the last operation has brought. That is not known if some have come due meanwhile. */
    int changes() {
        return changes;
    }

    /** A checker sees that each record changes a row. With this, a change that changes no row writes nothing. */
    void checkNoDetours(int mostWrites) {
        long allowed = mostWrites * (expected.model().hasMovingEnds() ? 2L : 1L);
        Map<String, Integer> writes = new HashMap<>();
        for (OutputRecord record : written) {
            if (record.topic().endsWith("upsert")) {
                String row = new String(Objects.requireNonNull(record.key()), UTF_8);
                require(writes.merge(row, 1, Integer::sum) <= allowed, "a change wrote a row more than once: " + row);
            }
        }
    }

    /** A prune writes no row, and no value. It takes a millisecond, in which a change that waits may come due. */
    void checkOnlyRemovals() {
        if (expected.settings().waits()) {
            return;
        }
        for (String value : valuesOf(topic -> true)) {
            require(
                    !value.contains("\"INSERT\"")
                            && value.contains("\"_action\"")
                            && !VALUES.matcher(value).find(),
                    "a prune wrote " + value);
        }
    }

    /** No record holds an erased value, and the retract log tells of each erase. */
    void checkErases(boolean oneChange) {
        // A merged key hears of its survivor's erase only through an order, so its own changes of the same batch come
        // first. So do changes that have come due.
        if (!released && (oneChange || !expected.model().hasMerges())) {
            requireNone(
                    expected.model().erasedNotes(),
                    valuesOf(topic -> true),
                    "erased notes written to " + expected.name);
        }
        if (expected.settings().waits()) {
            return; // The model does not count when an erase that waits has its effect.
        }
        List<String> log = valuesOf(topicOf("history.retract")::equals);
        long announced =
                log.stream().filter(value -> value.contains("\"ERASE\"")).count();
        // The job follows merges, and the numbers that a command meets, in steps of its own, which the model does not
        // count.
        boolean isCounted =
                !expected.model().hasMerges() && !expected.model().survivors().hasCommandsOnNumbers();
        // A pruned change moves no erase in the job, so there the erase may reach no further than an earlier one.
        boolean mayBeVoid =
                expected.model().prunes().any() && expected.model().survivors().hasMovedErases();
        int least = mayBeVoid ? 0 : Math.min(erasures, 1);
        require(
                !isCounted || (announced >= least && announced <= erasures),
                announced + " ERASE records for " + erasures + " erases");
        if (erasures == 1 && oneChange) {
            require(
                    log.stream()
                            .noneMatch(value -> value.contains("\"DELETE\"")
                                    && VALUES.matcher(value).find()),
                    "a row that an erase takes back is not bare");
        }
    }

    private List<String> valuesOf(Predicate<String> topics) {
        return written.stream()
                .filter(record -> topics.test(record.topic()) && record.value() != null)
                .map(record -> new String(Objects.requireNonNull(record.value()), UTF_8))
                .toList();
    }

    private String topicOf(String output) {
        return topics.get(output);
    }

    private static String header(OutputRecord record, String name) {
        return new String(record.headers().getOrDefault(name, new byte[0]), UTF_8);
    }

    // These run thousands of times a second, for which AssertJ is too slow.

    private static void requireNone(Set<String> notes, List<String> texts, String fault) {
        for (String note : notes) {
            if (texts.stream().anyMatch(text -> text.contains(note))) {
                throw new AssertionError(fault + ": " + note);
            }
        }
    }

    private static void requireEqual(List<String> found, List<String> wanted, String what) {
        if (!found.equals(wanted)) {
            throw new AssertionError("%s has %d rows for the model's %d%n  missing: %s%n  extra: %s"
                    .formatted(
                            what,
                            found.size(),
                            wanted.size(),
                            wanted.stream()
                                    .filter(row -> !found.contains(row))
                                    .limit(3)
                                    .toList(),
                            found.stream()
                                    .filter(row -> !wanted.contains(row))
                                    .limit(3)
                                    .toList()));
        }
    }

    private static void require(boolean holds, String fault) {
        if (!holds) {
            throw new AssertionError(fault);
        }
    }
}
