package dev.retcon.job;

import dev.retcon.config.Table;
import dev.retcon.engine.model.Reason;
import dev.retcon.engine.model.TimeType;
import dev.retcon.engine.timeline.Outcome;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Histogram;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.metrics.DescriptiveStatisticsHistogram;

/** The metrics of a table's timelines, and the part of them that its decoders have too. Their names are public. */
final class TableMetrics {
    private static final int HISTOGRAM_WINDOW = 1024;

    private final TimeType timeType;
    private final Counter inOrder;
    private final Counter late;
    private final Counter repeated;
    private final Counter skipped;
    private final Counter moved;
    private final Counter conflictingTies;
    private final Counter rowsWritten;
    private final Counter rowsTakenBack;
    private final Map<Reason, Counter> rejections;
    private final Histogram lateness;
    private final Histogram repairLength;

    TableMetrics(MetricGroup operator, Table table) {
        MetricGroup group = groupOf(operator, table);
        timeType = table.timeType();
        inOrder = group.counter("changesInOrder");
        late = group.counter("changesLate");
        repeated = group.counter("changesRepeated");
        skipped = group.counter("changesSkipped");
        moved = group.counter("changesMoved");
        conflictingTies = group.counter("conflictingTies");
        rowsWritten = group.counter("rowsWritten");
        rowsTakenBack = group.counter("rowsTakenBack");
        rejections = rejections(group, Reason.OVER_LIMIT);
        lateness = group.histogram("lateness", new DescriptiveStatisticsHistogram(HISTOGRAM_WINDOW));
        repairLength = group.histogram("repairLength", new DescriptiveStatisticsHistogram(HISTOGRAM_WINDOW));
    }

    static MetricGroup groupOf(MetricGroup operator, Table table) {
        return operator.addGroup("retcon").addGroup("table", table.name());
    }

    static Map<Reason, Counter> rejections(MetricGroup table, Reason... reasons) {
        return Stream.of(reasons)
                .collect(Collectors.toMap(reason -> reason, reason -> table.addGroup("reason", reason.label())
                        .counter("rejections")));
    }

    void count(Outcome outcome) {
        inOrder.inc(outcome.inOrder());
        late.inc(outcome.late());
        repeated.inc(outcome.repeated());
        skipped.inc(outcome.erased());
        moved.inc(outcome.moved());
        conflictingTies.inc(outcome.conflictingTies());
        rowsWritten.inc(outcome.written());
        rowsTakenBack.inc(outcome.takenBack());
        if (outcome.late() > 0) {
            lateness.update(inMillis(outcome.lateness()));
            repairLength.update(outcome.takenBack());
        }
    }

    void rejected(Reason reason) {
        Objects.requireNonNull(rejections.get(reason)).inc();
    }

    /** A table whose times are numbers keeps its own unit. */
    private long inMillis(long span) {
        return switch (timeType) {
            case TIMESTAMP -> TimeUnit.MICROSECONDS.toMillis(span);
            case DATE -> TimeUnit.DAYS.toMillis(span);
            case NUMBER -> span;
        };
    }
}
