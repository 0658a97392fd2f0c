package dev.retcon.bench.launch;

import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Metric;
import org.apache.flink.metrics.MetricConfig;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.reporter.MetricReporter;
import org.apache.flink.metrics.reporter.MetricReporterFactory;
import org.apache.flink.runtime.metrics.MetricNames;
import org.apache.flink.runtime.metrics.scope.ScopeFormat;

/** Tells at once how many records the running job's source has read; Flink's REST API trails by seconds. */
public final class SourceCounter implements MetricReporterFactory, MetricReporter {
    // Flink makes the instances, and only one job runs at a time.
    private static final Set<Counter> SUBTASKS = new CopyOnWriteArraySet<>();

    static void reset() {
        SUBTASKS.clear();
    }

    static long read() {
        return SUBTASKS.stream().mapToLong(Counter::getCount).sum();
    }

    @Override
    public MetricReporter createMetricReporter(Properties properties) {
        return this;
    }

    @Override
    public void notifyOfAddedMetric(Metric metric, String name, MetricGroup group) {
        String operator = group.getAllVariables().getOrDefault(ScopeFormat.SCOPE_OPERATOR_NAME, "");
        if (name.equals(MetricNames.IO_NUM_RECORDS_IN)
                && operator.startsWith("Source:")
                && !operator.endsWith(SourceGate.ORDERS)) {
            SUBTASKS.add((Counter) metric);
        }
    }

    @Override
    public void notifyOfRemovedMetric(Metric metric, String name, MetricGroup group) {}

    @Override
    public void open(MetricConfig config) {}

    @Override
    public void close() {}
}
