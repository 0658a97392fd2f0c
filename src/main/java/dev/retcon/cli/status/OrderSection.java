package dev.retcon.cli.status;

import dev.retcon.cli.print.Words;
import dev.retcon.cli.status.StatusSection.Entry;
import dev.retcon.config.Job;
import dev.retcon.engine.orders.Erase;
import dev.retcon.engine.orders.Order;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.engine.orders.Prune;
import dev.retcon.engine.orders.Undo;
import dev.retcon.job.progress.JobProgress;
import dev.retcon.job.progress.OrderProgress;
import dev.retcon.kafka.commits.Commits;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The orders that are pending, and the last that are done. It names no key. */
final class OrderSection {
    private static final int MOST_DONE = 20;

    /** All records of one order, and the offset of the last. */
    private record Given(Order order, long keys, long offset) {}

    private OrderSection() {}

    static StatusSection of(OrderHistory history, Commits commits) {
        Map<String, Given> orders = new LinkedHashMap<>();
        history.entries().forEach(entry -> {
            Order order = entry.order();
            long offset = entry.offset();
            if (order instanceof Undo || order instanceof Prune || (order instanceof Erase one && !one.noted())) {
                orders.merge(
                        order.id(),
                        new Given(
                                order,
                                order instanceof Erase erase ? erase.keys().size() : 0,
                                offset),
                        (sofar, part) -> new Given(order, sofar.keys + part.keys, offset));
            }
        });
        Optional<OrderProgress> progress = new JobProgress(commits).orderProgress();
        List<Given> done = orders.values().stream()
                .filter(given -> isDone(given, progress))
                .toList();
        List<Given> shown = Stream.concat(
                        done.stream().skip(Math.max(0, done.size() - MOST_DONE)),
                        orders.values().stream().filter(given -> !isDone(given, progress)))
                .toList();
        return StatusSection.of("orders", "Orders", shown, given -> entry(given, progress))
                .unlessEmpty();
    }

    /** Whoever wrote such a record may believe that it has been carried out. */
    static Optional<String> warning(Job job, OrderHistory history) {
        List<Long> offsets = history.unreadable();
        String last = offsets.stream()
                .skip(Math.max(0, offsets.size() - MOST_DONE))
                .map(String::valueOf)
                .collect(Collectors.joining(", "));
        return offsets.isEmpty()
                ? Optional.empty()
                : Optional.of("In " + job.ordersTopic() + ", "
                        + (offsets.size() == 1
                                ? "the record at offset " + last + " is no order and is"
                                : Words.count(offsets.size(), "record") + " are no orders, the last at the offsets "
                                        + last + ". They are")
                        + " passed over. Give orders with retcon's commands.");
    }

    private static boolean isDone(Given given, Optional<OrderProgress> progress) {
        return progress.filter(sofar -> sofar.hasDone(given.order, given.offset))
                .isPresent();
    }

    private static String what(Given given) {
        if (given.order instanceof Undo undo) {
            return undo.what()
                    + (undo.onlyKey() == null ? "" : ", for one key")
                    + (undo.staying() == 0
                            ? ""
                            : ", but for " + Words.count(undo.staying(), "change") + " that a prune had compacted");
        }
        if (given.order instanceof Erase erase) {
            return Words.count(given.keys, erase.merged() ? "merged key" : "key") + " of " + erase.table();
        }
        return "of " + ((Prune) given.order).table();
    }

    private static Entry entry(Given given, Optional<OrderProgress> progress) {
        boolean done = isDone(given, progress);
        String kind = given.order instanceof Undo ? "undo" : given.order instanceof Prune ? "prune" : "erase";
        String what = what(given);
        String sweep = progress.filter(sofar -> !done && sofar.sweeping() && given.offset < sofar.read())
                .map(sofar -> ", after " + Words.count(sofar.swept(), "key"))
                .orElse("");
        return new Entry(
                given.order.id() + ": " + kind + " " + what + ": " + (done ? "done" : "pending" + sweep),
                Map.of(
                        "id",
                        given.order.id(),
                        "kind",
                        kind,
                        "what",
                        what,
                        "done",
                        done,
                        "given",
                        Status.second(given.order.at()).toString()));
    }
}
