package dev.retcon.cli.print;

import dev.retcon.cli.print.Correction.Rewrite;
import dev.retcon.config.OwnColumn;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.timeline.report.Cause;
import dev.retcon.output.Action;
import dev.retcon.output.Cells;
import dev.retcon.read.Validity;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds, in one key's retract log, the records that changed the past. An event in order only closes the open version,
 * updates its untracked columns, or adds a version at the end; anything else took a late one.
 */
final class CorrectionFinder {
    /** The log does not say where a batch ends, but the records of one follow each other at once. */
    private static final Duration PAUSE = Duration.ofMillis(250);

    private final Table table;
    private final Validity validity;
    private final List<Correction> found = new ArrayList<>();
    private final List<Rewrite> pending = new ArrayList<>();
    private final Set<String> causes = new LinkedHashSet<>();
    private @Nullable Cells previous;
    private @Nullable Literal latestStart;

    private CorrectionFinder(Table table) {
        this.table = table;
        validity = new Validity(table);
    }

    static List<Correction> find(Table table, List<Cells> logOfOneKey) {
        CorrectionFinder finder = new CorrectionFinder(table);
        logOfOneKey.forEach(finder::read);
        finder.finish();
        return finder.found;
    }

    private void read(Cells record) {
        List<String> cause = Stream.ofNullable(record.values().remove(Cause.HEADER))
                .map(Literal::text)
                .toList();
        boolean update = record.isTrue(OwnColumn.IS_UPDATE);
        boolean inserts = record.is(Action.INSERT);
        Cells before = update && inserts ? previous : null;
        if (record.isNotice()) {
            forget(record, cause);
            return;
        }
        if (before == null && previous != null && startsNewBatch(previous, record)) {
            finish();
        }
        if (inserts && rewritesPast(before, record)) {
            pending.add(new Rewrite(before, record));
            causes.addAll(cause);
        } else if (!inserts && !update) {
            pending.add(new Rewrite(record, null));
            causes.addAll(cause);
        }
        if (isAfterAll(record)) {
            latestStart = validity.from(record);
        }
        previous = record;
    }

    private boolean rewritesPast(@Nullable Cells before, Cells after) {
        if (before == null) {
            return !isAfterAll(after);
        }
        boolean wasLast = validity.tellsCurrent() ? validity.isCurrent(before) : isAfterAll(before);
        return !wasLast
                || Stream.concat(before.values().keySet().stream(), after.values().keySet().stream())
                        .filter(column ->
                                validity.isValue(column) && table.rules().tracks(column))
                        .anyMatch(column -> !before.get(column).equals(after.get(column)));
    }

    private boolean isAfterAll(Cells version) {
        return latestStart == null || Cells.compare(validity.from(version), latestStart) >= 0;
    }

    /** A batch is written from its earliest version on. */
    private boolean startsNewBatch(Cells last, Cells record) {
        Duration pause = Duration.between(recordedAt(last), recordedAt(record));
        boolean goesBack = last.is(Action.INSERT) && Cells.compare(validity.from(record), validity.from(last)) <= 0;
        return goesBack || pause.compareTo(PAUSE) > 0;
    }

    private void finish() {
        if (previous != null && !pending.isEmpty()) {
            found.add(new Correction(
                    previous.get(OwnColumn.RECORDED_AT), List.copyOf(pending), List.copyOf(causes), null, null));
            pending.clear();
            causes.clear();
        }
    }

    /** A page is one of the copies that an erase or a prune asks to purge, so the corrections that it covers go. */
    private void forget(Cells notice, List<String> cause) {
        finish();
        Literal at = notice.get(OwnColumn.RECORDED_AT);
        Literal time = notice.get(table.eraseTimeColumn());
        if (notice.is(Action.ERASE)) {
            found.clear();
            found.add(new Correction(at, List.of(), cause, time, null));
        } else {
            found.replaceAll(
                    each -> each.keeping(rewrite -> Cells.compare(validity.from(rewrite.version()), time) >= 0));
            found.removeIf(each -> each.rewrites().isEmpty() && each.erasedUntil() == null);
            found.add(new Correction(at, List.of(), cause, null, time));
        }
        previous = null;
    }

    private static Instant recordedAt(Cells record) {
        return Instant.parse(record.get(OwnColumn.RECORDED_AT).text());
    }
}
