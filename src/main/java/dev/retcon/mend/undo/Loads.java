package dev.retcon.mend.undo;

import dev.retcon.config.Job;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Refusal;
import dev.retcon.engine.orders.Erase;
import dev.retcon.engine.orders.Extract;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.engine.orders.Receipt;
import dev.retcon.engine.orders.Span;
import dev.retcon.input.InputTopics;
import dev.retcon.kafka.inputs.BrokerInputs;
import dev.retcon.kafka.orders.OrderLog;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the records of a load or a file: by its receipt, or failing that by their headers. */
public final class Loads {
    private static final int MOST_LISTED = 20;

    /** Records that name a file but no load are taken for several loads if such a pause lies between them. */
    private static final long PAUSE_MILLIS = Duration.ofMinutes(1).toMillis();

    private final Job job;
    private final InputTopics inputs;
    private final List<String> topics;
    private final @Nullable String id;
    private final @Nullable String file;
    private final OrderHistory orders;

    /**
     * Given both an id and a file's name, it finds that file of that load.
     *
     * @param topics the input topics to look in
     */
    public Loads(
            Job job,
            InputTopics inputs,
            OrderHistory orders,
            List<String> topics,
            @Nullable String id,
            @Nullable String file) {
        this.inputs = inputs;
        this.job = job;
        this.topics = topics;
        this.id = id;
        this.file = file;
        this.orders = orders;
    }

    /** The same on the job's broker. */
    public Loads(Job job, List<String> topics, @Nullable String id, @Nullable String file) {
        this(job, new BrokerInputs(job), OrderLog.read(job), topics, id, file);
    }

    public Choice choose() {
        List<Receipt> all = orders.receipts().stream()
                .filter(receipt -> topics.contains(receipt.topic()) && !receipt.closes())
                .toList();
        List<Receipt> fitting = all.stream()
                .filter(receipt -> fits(receipt.id(), receipt.file()))
                .toList();
        if (fitting.isEmpty()) {
            return search(all);
        }
        if (fitting.stream().map(Receipt::id).distinct().count() > 1) {
            throw several(describe(fitting));
        }
        if (file != null && fitting.size() > 1) {
            throw new Refusal("The load " + fitting.get(0).id() + " had " + fitting.size() + " files named " + file
                    + ", and their folders were not noted. Take it back whole with --load "
                    + fitting.get(0).id() + " and no --file, and load the right files again.");
        }
        List<Span> spans = new ArrayList<>();
        List<String> notes = new ArrayList<>();
        Map<String, Receipt> chosen = new LinkedHashMap<>();
        fitting.forEach(receipt -> chosen.put(receipt.name(), receipt));
        // Without one of its parts, an extract would delete that part's keys.
        List<Extract> extracts = Extract.of(orders.standingReceipts(job.rules()));
        for (Extract extract : extracts.stream()
                .filter(each ->
                        each.isClosed() && each.receipts().stream().anyMatch(part -> chosen.containsKey(part.name())))
                .flatMap(each -> each.withItsRest(extracts))
                .toList()) {
            // Another load that has not ended may still be running, and will then close the extract by itself.
            extract.receipts().stream().filter(Receipt::hasEnded).forEach(part -> chosen.put(part.name(), part));
            notes.add("This is the whole extract of " + extract.taken() + ", with its deletes: "
                    + filesOf(extract.receipts()) + ".");
        }
        chosen.values()
                .forEach(receipt -> spans.addAll(
                        receipt.spans().isEmpty() && receipt.records() != 0
                                ? searchFrom(receipt, notes)
                                : receipt.spans()));
        return new Choice(
                filesOf(fitting) + " of the load " + fitting.get(0).id(),
                spans,
                List.of(),
                List.copyOf(chosen.keySet()),
                notes);
    }

    private static String filesOf(List<Receipt> receipts) {
        return receipts.stream()
                .map(Receipt::file)
                .distinct()
                .limit(MOST_LISTED)
                .collect(Collectors.joining(", "));
    }

    private List<Span> searchFrom(Receipt receipt, List<String> notes) {
        InputTopic topic = InputTopic.of(inputs, receipt.topic());
        if (!receipt.hasEnded()) {
            notes.add("The load of " + receipt.file() + " has not ended. This covers what it has sent so far.");
        }
        if (!topic.id().equals(receipt.topicId())
                || receipt.from().entrySet().stream()
                        .anyMatch(from -> from.getValue() < topic.extent().start(from.getKey()))) {
            throw new Refusal("The records of " + receipt.file() + " have expired from " + receipt.topic()
                    + ", and its load did not note where they lay. Name them with --arrived: it started at "
                    + Instant.ofEpochMilli(receipt.at()) + ".");
        }
        return topic.find(
                receipt.from(),
                Long.MAX_VALUE,
                record -> receipt.id().equals(record.header(InputRecord.LOAD_HEADER))
                        && receipt.file().equals(record.header(InputRecord.FILE_HEADER)));
    }

    /** Reads what the receipts do not account for, for the loads of an earlier release, of another program, or of a user without the rights. */
    private Choice search(List<Receipt> receipts) {
        Map<String, List<Span>> loads = new TreeMap<>();
        NavigableMap<Long, Long> bursts = new TreeMap<>();
        Set<String> files = new TreeSet<>();
        List<Span> noted =
                receipts.stream().flatMap(receipt -> receipt.spans().stream()).toList();
        for (String name : topics) {
            InputTopic topic = InputTopic.of(inputs, name);
            topic.group(topic.startsAfter(noted), Long.MAX_VALUE, record -> loadOf(record, bursts, files))
                    .forEach((load, spans) -> loads.computeIfAbsent(load, first -> new ArrayList<>())
                            .addAll(spans));
        }
        List<String> found = new ArrayList<>();
        bursts.forEach((since, until) ->
                found.add("--arrived " + Instant.ofEpochMilli(since) + ".." + Instant.ofEpochMilli(until)));
        loads.keySet().stream().filter(load -> !load.isEmpty()).forEach(load -> found.add("--load " + load));
        if (found.size() != 1) {
            throw found.isEmpty() ? none(receipts, files) : several(found);
        }
        return new Choice(
                file == null ? "the load " + id : file,
                loads.values().iterator().next(),
                List.of(),
                List.of(),
                List.of(
                        "No receipt tells of this load, so any of its records that have gone from the topic stay in the tables."));
    }

    /** Null for a record that is not meant, and empty for one that names no load. */
    private @Nullable String loadOf(InputRecord record, NavigableMap<Long, Long> bursts, Set<String> files) {
        String load = record.header(InputRecord.LOAD_HEADER);
        String name = record.header(InputRecord.FILE_HEADER);
        if (name != null && files.size() < MOST_LISTED) {
            files.add(name);
        }
        if (!fits(load, name)) {
            return null;
        }
        if (load == null) {
            join(bursts, record.timestamp());
        }
        return Objects.requireNonNullElse(load, "");
    }

    /** Each burst is its first and its last timestamp. */
    private static void join(NavigableMap<Long, Long> bursts, long timestamp) {
        long since = timestamp;
        long until = timestamp;
        for (var near = bursts.floorEntry(timestamp + PAUSE_MILLIS);
                near != null && near.getValue() >= timestamp - PAUSE_MILLIS;
                near = bursts.floorEntry(timestamp + PAUSE_MILLIS)) {
            since = Math.min(since, near.getKey());
            until = Math.max(until, near.getValue());
            bursts.remove(near.getKey());
        }
        bursts.put(since, until);
    }

    private boolean fits(@Nullable String load, @Nullable String name) {
        return (id == null || id.equals(load)) && (file == null || file.equals(name));
    }

    private Refusal several(List<String> loads) {
        return new Refusal(file + " was loaded more than once. Name one of these:" + lines(loads));
    }

    private Refusal none(List<Receipt> receipts, Set<String> files) {
        if (orders.all(Erase.class).stream().anyMatch(erase -> erase.id().equals(id))) {
            throw new Refusal(id + " is an erase, and an erase cannot be undone.");
        }
        receipts.forEach(receipt -> files.remove(receipt.file()));
        List<String> there =
                new ArrayList<>(files.stream().map(name -> "--file " + name).toList());
        there.addAll(describe(receipts));
        return new Refusal("There is no load" + (id == null ? "" : " " + id) + (file == null ? "" : " of " + file)
                + " in " + String.join(", ", topics)
                + (there.isEmpty() ? ". Nothing has been loaded there." : ". The latest are:" + lines(there)));
    }

    private List<String> describe(List<Receipt> receipts) {
        Set<String> standing =
                orders.standingReceipts(job.rules()).stream().map(Receipt::name).collect(Collectors.toSet());
        return receipts.stream()
                .map(receipt -> "--load " + receipt.id() + "  " + receipt.file() + ", "
                        + (receipt.hasEnded() ? "records: " + receipt.records() : "not ended")
                        + (standing.contains(receipt.name()) ? "" : ", taken back already"))
                .toList();
    }

    private static String lines(List<String> all) {
        return all.stream()
                .skip(Math.max(0, all.size() - MOST_LISTED))
                .map(line -> "\n  " + line)
                .collect(Collectors.joining());
    }
}
