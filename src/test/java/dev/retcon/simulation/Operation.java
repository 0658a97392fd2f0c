package dev.retcon.simulation;

import dev.retcon.engine.model.Refusal;
import dev.retcon.mend.erase.EraseRequest;
import dev.retcon.reference.Event;
import dev.retcon.reference.Logged;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * One thing that a user or a source does, as a plain value. One that makes no sense where it stands does nothing, so any
 * part of a list of them can be run again.
 */
public interface Operation {
    /** Gives it to the product, and tells the expected tables what it must do. */
    void apply(Simulation simulation);

    /** Checks the records that it has written, if there is a promise beyond the tables that they replay to. */
    default void checkWrites(TableReader reader) {}

    /** Smaller operations of its kind, to try in its place when a failure is shrunk. */
    default List<Operation> smaller() {
        return List.of();
    }

    /**
     * A record to send.
     *
     * @param number by which later operations name it. It stays the same when a list is shrunk
     * @param bad whether every table must reject it
     */
    record Sent(int number, Event event, boolean bad) {
        @Override
        public String toString() {
            return "#" + number + " " + event;
        }
    }

    /** Sends records as one load. */
    record Send(List<Sent> records) implements Operation {
        @Override
        public void apply(Simulation simulation) {
            String load = "load-" + records.get(0).number();
            simulation.product.append(records.stream()
                    .map(sent -> simulation.log.append(sent, load, simulation.pass(1, 0)))
                    .toList());
        }

        @Override
        public void checkWrites(TableReader reader) {
            reader.checkNoDetours(reader.changes());
            reader.checkErases(reader.changes() == 1);
        }

        @Override
        public List<Operation> smaller() {
            return withoutOne(records).stream().<Operation>map(Send::new).toList();
        }
    }

    /** Lets time pass. With a lag, the job's clock gets that far ahead of the records that come next. */
    record Wait(long millis, long lag) implements Operation {
        @Override
        public void apply(Simulation simulation) {
            simulation.pass(millis, lag);
        }
    }

    /** Erases a key by command, up to one of the times that events have. */
    record EraseKey(String table, String key, int tick) implements Operation {
        @Override
        public void apply(Simulation simulation) {
            if (simulation.listed.contains(table) && !simulation.mayBeMoving(simulation.tables.get(table))) {
                ExpectedTable expected = simulation.tables.get(table);
                String type = expected.settings().table().path("time_type").asText();
                Instant instant =
                        Script.FIRST_TICK.plus(tick, type.equals("date") ? ChronoUnit.DAYS : ChronoUnit.SECONDS);
                boolean number = type.equals("number");
                simulation.product.erase(
                        table, key, EraseRequest.Kind.UNTIL, number ? String.valueOf(tick) : instant.toString());
                expected.model().erase(key, String.valueOf(number ? tick : instant.toEpochMilli()), simulation.now());
            }
        }

        @Override
        public void checkWrites(TableReader reader) {
            reader.checkErases(true);
        }
    }

    /** Rebuilds a table under the settings that it has. Only an earlier edit is a reason to refuse that. */
    record RebuildTable(String table) implements Operation {
        @Override
        public void apply(Simulation simulation) {
            if (!simulation.listed.contains(table)) {
                return;
            }
            try {
                simulation.product.rebuild(table);
                simulation.tables.get(table).rebuild();
            } catch (Refusal refusal) {
                if (!simulation.tables.get(table).wasEdited()) {
                    throw new AssertionError("A rebuild was refused although nothing was edited", refusal);
                }
            }
        }
    }

    /** Puts a table back that has left the job file, unless records that it has missed have expired. */
    record PutBack(String table) implements Operation {
        @Override
        public void apply(Simulation simulation) {
            ExpectedTable expected = simulation.tables.get(table);
            if (expected != null
                    && !simulation.blocksDiffer()
                    && simulation.log.entries().stream()
                            .noneMatch(
                                    entry -> simulation.log.hasExpired(entry.logged()) && !expected.hasRead(entry))) {
                if (!expected.hasRun()) {
                    simulation.tables.values().stream()
                            .filter(other -> other != expected)
                            .forEach(expected::inherit);
                }
                simulation.listed.add(table);
                simulation.writeJobFile();
            }
        }
    }

    /** Lets the records up to this number expire, in the partition of the last, as far as the tables have read them. */
    record Expire(int last) implements Operation {
        @Override
        public void apply(Simulation simulation) {
            simulation.log.entries().stream()
                    .filter(entry -> entry.sent().number() <= last)
                    .map(SentLog.Entry::logged)
                    .reduce((earlier, later) -> later)
                    .ifPresent(end -> expireUpTo(simulation, end));
        }

        private static void expireUpTo(Simulation simulation, Logged end) {
            List<Logged> gone = simulation
                    .log
                    .partition(end.topic(), end.partition())
                    .limit(end.offset() + 1)
                    // A new table cannot learn of an erase that still waits, once its record is gone.
                    .takeWhile(entry -> !entry.logged().json().contains("\"erase\"")
                            || simulation.listedTables().stream()
                                    .noneMatch(table -> table.settings().waits()))
                    .takeWhile(entry -> simulation.log.hasExpired(entry.logged())
                            || simulation.listedTables().stream()
                                    .allMatch(table -> table.hasRead(entry) || !table.reads(entry.logged())))
                    .map(SentLog.Entry::logged)
                    .toList();
            gone.forEach(simulation.log::expire);
            simulation.product.expire(end.topic(), end.partition(), gone.size());
        }
    }

    /** Restores the job with another parallelism. If a sweep is due, that is interrupted after a few keys. */
    record Restore(int parallelism, int sweptKeys) implements Operation {
        @Override
        public void apply(Simulation simulation) {
            simulation.product.restore(parallelism, sweptKeys);
            simulation.listedTables().forEach(ExpectedTable::catchUp);
        }
    }

    /** Several operations in a row, between which the job does not get to finish its work. */
    record AtOnce(List<Operation> operations) implements Operation {
        @Override
        public void apply(Simulation simulation) {
            operations.forEach(operation -> operation.apply(simulation));
        }

        @Override
        public List<Operation> smaller() {
            List<Operation> smaller = new ArrayList<>(operations);
            withoutOne(operations).forEach(fewer -> smaller.add(new AtOnce(fewer)));
            for (int i = 0; i < operations.size(); i++) {
                for (Operation part : operations.get(i).smaller()) {
                    List<Operation> changed = new ArrayList<>(operations);
                    changed.set(i, part);
                    smaller.add(new AtOnce(changed));
                }
            }
            return smaller;
        }

        @Override
        public String toString() {
            return operations.stream()
                    .map(Operation::toString)
                    .collect(Collectors.joining("\n    ", "AtOnce:\n    ", ""));
        }
    }

    /** Each list that lacks one of the elements, and is not empty. */
    private static <T> List<List<T>> withoutOne(List<T> all) {
        List<List<T>> lists = new ArrayList<>();
        for (int i = 0; i < all.size() && all.size() > 1; i++) {
            List<T> fewer = new ArrayList<>(all);
            fewer.remove(i);
            lists.add(fewer);
        }
        return lists;
    }
}
