package dev.retcon.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.Output;
import dev.retcon.config.Table;
import dev.retcon.output.Action;
import dev.retcon.output.Cells;
import dev.retcon.output.OutputRecord;
import dev.retcon.output.audit.KnownRows;
import dev.retcon.read.KnownHistory;
import dev.retcon.read.RecordSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Remembers the rows of one retract log after each step, and compares what {@code show --known-at} makes of the log. */
final class Recollection {
    /** Each comparison goes through the whole log, so it is made only at every so many steps. */
    private static final int STEPS_BETWEEN_CHECKS = 7;

    private final Output.Rows rows;
    final String upsertSuffix;
    private final String logSuffix;
    private final List<OutputRecord> log = new ArrayList<>();
    private final List<OutputRecord> upserts = new ArrayList<>();
    private final List<Cells> records = new ArrayList<>();
    private final List<Step> steps = new ArrayList<>();
    private final Random random = new Random(1);
    private long revision;

    /** @param records how long the log was */
    private record Step(long revision, int records, List<String> rows) {}

    Recollection(Output.Rows rows) {
        this.rows = rows;
        upsertSuffix = rows.name().toLowerCase(Locale.ROOT) + ".upsert";
        logSuffix = rows.name().toLowerCase(Locale.ROOT) + ".retract";
    }

    void take(OutputRecord record) {
        if (record.topic().endsWith(upsertSuffix)) {
            upserts.add(record);
        } else if (record.topic().endsWith(logSuffix)) {
            Cells cells = Cells.parse(Objects.requireNonNull(record.value()));
            revision = Math.max(revision, cells.revision());
            log.add(record);
            records.add(cells);
        }
    }

    /** @param standing the rows after this step, which are known to be right */
    void remember(List<String> standing, Supplier<Table> table, Set<String> erasedNotes) {
        steps.add(new Step(revision, log.size(), standing));
        if (steps.size() % STEPS_BETWEEN_CHECKS == 0) {
            int asked = random.nextInt(steps.size());
            Step expired = random.nextBoolean() ? null : steps.get(random.nextInt(asked + 1));
            check(table.get(), steps.get(asked), expired, erasedNotes);
        }
    }

    /** A key that has since been erased or pruned may lack rows, and must lack those that are covered. */
    private void check(Table table, Step then, @Nullable Step expired, Set<String> erasedNotes) {
        List<Cells> found = new KnownHistory(table, rows, null, then.revision(), new Topics(expired)).rows();
        List<Cells> notices = records.subList(then.records(), records.size()).stream()
                .filter(Cells::isNotice)
                .toList();
        List<Cells> wanted = new ArrayList<>(then.rows().stream()
                .map(row -> Cells.parse(row.getBytes(UTF_8)))
                .toList());
        for (Cells row : found) {
            require(wanted.remove(row), "has a row that the table did not hold", row);
            require(erasedNotes.stream().noneMatch(row.toString()::contains), "has an erased value", row);
            require(notices.stream().noneMatch(notice -> prunes(table, notice, row)), "has a pruned row", row);
        }
        for (Cells row : wanted) {
            require(
                    notices.stream()
                            .anyMatch(notice ->
                                    notice.is(Action.ERASE) ? isOfKey(table, notice, row) : prunes(table, notice, row)),
                    "lacks a row",
                    row);
        }
    }

    private static boolean prunes(Table table, Cells notice, Cells row) {
        return notice.is(Action.PRUNE)
                && isOfKey(table, notice, row)
                && Cells.compare(row.get(table.validFromColumn()), notice.get(table.eraseTimeColumn())) < 0;
    }

    private static boolean isOfKey(Table table, Cells notice, Cells row) {
        return notice.get(table.key()).equals(row.get(table.key()));
    }

    private void require(boolean holds, String fault, Cells row) {
        if (!holds) {
            throw new AssertionError("--known-at, from " + logSuffix + ", " + fault + ": " + row);
        }
    }

    /** Both topics, of which the log may have lost all up to a step. */
    private final class Topics implements RecordSource {
        private final @Nullable Step expired;

        Topics(@Nullable Step expired) {
            this.expired = expired;
        }

        @Override
        public void read(Output output, byte @Nullable [] entity, Receiver receiver) {
            List<OutputRecord> left = log.subList(expired == null ? 0 : expired.records(), log.size());
            (output.style() == Output.Style.UPSERT ? upserts : left)
                    .forEach(record -> receiver.record(record.key(), record.value(), null));
        }

        @Override
        public long completeSince(Output output, @Nullable Output standing) {
            return expired == null ? KnownRows.ALWAYS : expired.revision();
        }
    }
}
