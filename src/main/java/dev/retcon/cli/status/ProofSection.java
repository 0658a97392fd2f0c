package dev.retcon.cli.status;

import dev.retcon.cli.print.Words;
import dev.retcon.cli.status.Whereabouts.Fate;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.orders.Erase;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.job.StateCompactor;
import dev.retcon.job.progress.JobProgress;
import dev.retcon.job.progress.Milestone;
import dev.retcon.job.progress.OrderProgress;
import dev.retcon.kafka.client.TopicUse;
import dev.retcon.kafka.client.Topics;
import dev.retcon.kafka.commits.CommitRecords;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.local.LocalPurge;
import dev.retcon.mend.erase.ErasedRecords;
import dev.retcon.mend.purge.PurgeLedger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** For each erase, when it was carried out and what has become of its values. Scripts get all, and people the last few. */
final class ProofSection {
    private static final int MOST_OF_COMMANDS = 10;
    private static final int MOST_OF_RECORDS = 3;

    private final Job job;
    private final Optional<OrderProgress> progress;
    private final Collection<Milestone> carriedOut;
    private final Collection<Milestone> compacted;
    private final List<ErasedRecords.Doubt> doubts;
    private final Map<String, Map<String, String>> settings = new HashMap<>();

    /** Null on a user's own broker. */
    private final @Nullable PurgeLedger ledger;

    /** All records of one order, and the offset of the last. */
    private record Given(List<Erase> parts, long offset) {
        Erase order() {
            return parts.get(0);
        }

        Set<String> tables() {
            return parts.stream().map(Erase::table).collect(Collectors.toCollection(TreeSet::new));
        }

        boolean isOfCommand() {
            return !order().noted() && !order().merged();
        }

        boolean names(String table, String key) {
            return parts.stream()
                    .anyMatch(part -> part.table().equals(table) && part.keys().contains(key));
        }
    }

    private record Proof(
            Given given, boolean done, @Nullable Instant carriedOut, List<Whereabouts> places) {
        boolean isComplete() {
            return places.stream().allMatch(place -> place.fate() == Fate.PURGED);
        }
    }

    private ProofSection(Job job, boolean embedded, OrderHistory orders, Commits commits) {
        this.job = job;
        progress = new JobProgress(commits).orderProgress();
        carriedOut = commits.all(CommitRecords.CARRIED_OUT, Milestone.class).values();
        compacted = commits.all(CommitRecords.COMPACTED, Milestone.class).values();
        ledger = embedded ? LocalPurge.ledger(job) : null;
        doubts = embedded ? ErasedRecords.of(job, commits, orders).doubts() : List.of();
    }

    static StatusSection of(Job job, boolean embedded, OrderHistory orders, Commits commits) {
        Collection<Given> erases = erases(orders);
        List<Proof> proofs = erases.isEmpty()
                ? List.of()
                : erases.stream()
                        .map(new ProofSection(job, embedded, orders, commits)::prove)
                        .toList();
        List<Proof> ofCommands =
                proofs.stream().filter(proof -> proof.given.isOfCommand()).toList();
        List<Proof> ofRecords =
                proofs.stream().filter(proof -> !proof.given.isOfCommand()).toList();
        List<String> lines = new ArrayList<>(lines(ofCommands, MOST_OF_COMMANDS, "of commands"));
        lines.addAll(lines(ofRecords, MOST_OF_RECORDS, "of records"));
        return new StatusSection(
                "erases",
                "Erases",
                lines,
                proofs.stream().<Map<String, ?>>map(ProofSection::facts).toList(),
                false);
    }

    /** Without an unblock, and without the job's notes on how far a command has reached. */
    private static Collection<Given> erases(OrderHistory orders) {
        Map<String, Given> erases = new LinkedHashMap<>();
        Set<List<String>> ordered = new HashSet<>();
        for (OrderHistory.Entry entry : orders.entries()) {
            if (!(entry.order() instanceof Erase erase) || erase.lifts()) {
                continue;
            }
            List<List<String>> keys = erase.keys().stream()
                    .map(key -> List.of(erase.table(), key))
                    .toList();
            boolean ofNoRecord = erase.arrival() != null && erase.arrival() == LogPlace.UNSTAMPED;
            if (!erase.noted() || !ofNoRecord || !ordered.containsAll(keys)) {
                ordered.addAll(keys);
                Given sofar = erases.get(erase.id());
                List<Erase> parts = sofar == null ? new ArrayList<>() : sofar.parts;
                parts.add(erase);
                erases.put(erase.id(), new Given(parts, entry.offset()));
            }
        }
        return erases.values();
    }

    private Proof prove(Given given) {
        Erase order = given.order();
        boolean done =
                progress.filter(sofar -> sofar.hasDone(order, given.offset)).isPresent();
        // The job notes the erase of a record as it carries it out. Earlier releases kept no time for an order.
        OptionalLong at =
                order.noted() ? OptionalLong.of(order.at()) : Milestone.reached(carriedOut, order, given.offset);
        OptionalLong left = Milestone.reached(compacted, order, given.offset);
        List<Whereabouts> places = new ArrayList<>();
        places.add(
                left.isEmpty() && at.isPresent()
                        ? new Whereabouts(
                                null,
                                Fate.PENDING,
                                Status.second(at.getAsLong()
                                        + 2 * StateCompactor.pause(job).toMillis()))
                        : Whereabouts.purged(null, left));
        for (TopicUse use : topicsOf(given)) {
            if (ledger != null) {
                places.add(purged(ledger, given, use.topic()));
            } else if (done || order.noted()) {
                places.add(Whereabouts.retained(use, settingsOf(use.topic()), at.orElse(order.at())));
            } else {
                places.add(new Whereabouts(use.topic(), Fate.PENDING, null));
            }
        }
        if (ledger != null) {
            ledger.unknownTopics().stream()
                    .sorted()
                    .forEach(topic ->
                            places.add(Whereabouts.because(topic, Fate.UNKNOWN, "the job file does not name it")));
        }
        return new Proof(given, done || order.noted(), at.isPresent() ? Status.second(at.getAsLong()) : null, places);
    }

    private Whereabouts purged(PurgeLedger purges, Given given, String topic) {
        OptionalLong at = purges.purged(given.order(), given.offset);
        Set<String> holders = purges.held().stream()
                .filter(held -> held.topic().equals(topic) && given.names(held.table(), held.key()))
                .map(PurgeLedger.Held::by)
                .collect(Collectors.toCollection(TreeSet::new));
        if (at.isPresent() && !holders.isEmpty()) {
            return new Whereabouts(
                    topic,
                    Fate.INCOMPLETE,
                    null,
                    holders,
                    "records with the values still count in the table " + String.join(" and in ", holders));
        }
        return doubts.stream()
                .filter(doubt -> doubt.topic().equals(topic) && given.tables().contains(doubt.table()))
                .findFirst()
                .map(doubt -> Whereabouts.because(topic, Fate.UNKNOWN, doubt.reason()))
                .orElseGet(() -> Whereabouts.purged(topic, at));
    }

    private List<TopicUse> topicsOf(Given given) {
        Set<String> topics = new HashSet<>(Set.of(job.rejectedTopic()));
        for (Table table : job.tables()) {
            if (given.tables().contains(table.name())) {
                table.inputs().forEach(input -> topics.add(input.topic()));
                table.outputs().forEach(output -> topics.add(output.topic()));
            }
        }
        return TopicUse.of(job).stream()
                .filter(use -> topics.contains(use.topic()))
                .toList();
    }

    private Map<String, String> settingsOf(String topic) {
        return settings.computeIfAbsent(
                topic,
                first -> Topics.describe(job, topic).map(Topics.Found::settings).orElse(Map.of()));
    }

    /** Places that have fared alike share a line. */
    private static List<String> lines(List<Proof> proofs, int most, String whose) {
        List<String> lines = new ArrayList<>();
        int earlier = Math.max(0, proofs.size() - most);
        if (earlier > 0) {
            long complete =
                    proofs.stream().limit(earlier).filter(Proof::isComplete).count();
            lines.add(Words.count(earlier, "earlier erase") + " " + whose + ", " + Words.number(complete)
                    + " purged everywhere. --format json lists them.");
        }
        for (Proof proof : proofs.subList(earlier, proofs.size())) {
            Given given = proof.given;
            lines.add(given.order().id() + ": " + Words.count(keys(given), "key") + " of "
                    + String.join(" and ", given.tables()) + ", by a " + cause(given) + ": "
                    + (!proof.done
                            ? "not carried out yet"
                            : proof.carriedOut == null ? "carried out" : "carried out at " + proof.carriedOut));
            proof.places.stream()
                    .collect(Collectors.groupingBy(
                            Whereabouts::outcome,
                            LinkedHashMap::new,
                            Collectors.mapping(Whereabouts::name, Collectors.joining(", "))))
                    .forEach((outcome, names) -> lines.add("  " + names + ": " + outcome));
        }
        return lines;
    }

    private static Map<String, @Nullable Object> facts(Proof proof) {
        Map<String, @Nullable Object> facts = new HashMap<>();
        facts.put("id", proof.given.order().id());
        facts.put("tables", proof.given.tables());
        facts.put("keys", keys(proof.given));
        facts.put("by", cause(proof.given));
        facts.put("given", Status.second(proof.given.order().at()));
        facts.put("done", proof.done);
        facts.put("carried_out", proof.carriedOut);
        facts.put("complete", proof.isComplete());
        facts.put("places", proof.places.stream().map(Whereabouts::facts).toList());
        return facts;
    }

    private static long keys(Given given) {
        return given.parts.stream()
                .flatMap(part -> part.keys().stream())
                .distinct()
                .count();
    }

    private static String cause(Given given) {
        return given.isOfCommand() ? "command" : given.order().merged() ? "merge" : "record";
    }
}
