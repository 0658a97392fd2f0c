package dev.retcon.bench.extra;

import dev.retcon.bench.Rig;
import dev.retcon.bench.Setup;
import dev.retcon.bench.extra.DepthProbe.Order;
import dev.retcon.bench.launch.Flink;
import dev.retcon.bench.report.Finding;
import dev.retcon.bench.report.Report;
import dev.retcon.bench.workload.Workload;
import dev.retcon.config.Job;
import dev.retcon.config.file.JobFile;
import dev.retcon.state.KeyedPageStore;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.util.Collector;
import org.apache.flink.util.FileUtils;

/**
 * How the cost of one change grows with its key's history. Each change is a batch of its own through the real timeline
 * over RocksDB state in a Flink job, without Kafka or JSON. {@code --scale} does not apply.
 */
public final class Depth {
    private static final int ROUNDS = 3;

    private Depth() {}

    /** The same number of changes, spread over many short histories and on one long one. */
    private record Comparison(DepthProbe shallow, int shallowKeys, DepthProbe deep, double limit) {}

    /** One key's part in a sum. */
    private record Task(DepthProbe probe, int round) implements Serializable {
        String sum() {
            return probe + " " + round;
        }
    }

    public static List<Finding> measure(Rig rig) throws Exception {
        List<Comparison> comparisons = comparisons();
        List<Task> tasks = new ArrayList<>();
        // Round 0 warms up.
        for (int round = 0; round <= ROUNDS; round++) {
            for (Comparison comparison : comparisons) {
                tasks.addAll(Collections.nCopies(comparison.shallowKeys(), new Task(comparison.shallow(), round)));
                tasks.add(new Task(comparison.deep(), round));
            }
        }
        JobExecutionResult sums = run(rig, tasks);
        return comparisons.stream().map(comparison -> judge(comparison, sums)).toList();
    }

    private static List<Comparison> comparisons() {
        List<Comparison> comparisons = new ArrayList<>();
        for (Order order : Order.values()) {
            for (boolean changing : List.of(true, false)) {
                // Newest first, a quadratic cost would be ten times as high for each change.
                comparisons.add(
                        order == Order.NEWEST_FIRST
                                ? new Comparison(
                                        new DepthProbe(order, changing, 0, 2_000),
                                        10,
                                        new DepthProbe(order, changing, 0, 20_000),
                                        2)
                                : new Comparison(
                                        new DepthProbe(order, changing, 100, 25),
                                        200,
                                        new DepthProbe(order, changing, 100_000, 5_000),
                                        1.5));
            }
        }
        return comparisons;
    }

    private static JobExecutionResult run(Rig rig, List<Task> tasks) throws Exception {
        Job job = JobFile.read(Setup.STANDARD.write(rig, rig.freshName("depth"), "unread", Workload.DEEP));
        try (Flink flink = new Flink(job)) {
            StreamExecutionEnvironment environment = flink.environment(null).setParallelism(1);
            environment
                    .fromSequence(0, tasks.size() - 1)
                    .uid("tasks")
                    .keyBy(task -> task, Types.LONG)
                    .process(new Timing(tasks), Types.VOID)
                    .uid("timing")
                    .sinkTo(new DiscardingSink<>())
                    .uid("nowhere");
            return rig.profile().of(environment::execute);
        } finally {
            FileUtils.deleteDirectory(Path.of(job.stateDir()).toFile());
        }
    }

    private static Finding judge(Comparison comparison, JobExecutionResult sums) {
        double shallow = microsPerChange(comparison.shallow(), comparison.shallowKeys(), sums);
        double deep = microsPerChange(comparison.deep(), 1, sums);
        return Finding.judged(
                "Depth: " + comparison.deep().subject(),
                Report.text(
                        "%.1f microseconds at %,d steps, %.1f at %,d: %.2f times",
                        shallow,
                        comparison.shallow().depth(),
                        deep,
                        comparison.deep().depth(),
                        deep / shallow),
                Report.text("at most %.1f times", comparison.limit()),
                deep / shallow <= comparison.limit());
    }

    private static double microsPerChange(DepthProbe probe, int keys, JobExecutionResult sums) {
        double medianNanos = IntStream.rangeClosed(1, ROUNDS)
                .mapToLong(round -> sums.<Long>getAccumulatorResult(new Task(probe, round).sum()))
                .sorted()
                .toArray()[ROUNDS / 2];
        return medianNanos / 1000 / keys / probe.timedChanges();
    }

    private static final class Timing extends KeyedProcessFunction<Long, Long, Void> {
        private static final long serialVersionUID = 1L;

        private final List<Task> tasks;

        Timing(List<Task> tasks) {
            this.tasks = tasks;
        }

        @Override
        public void processElement(Long index, Context context, Collector<Void> out) {
            Task task = tasks.get(index.intValue());
            long nanos = task.probe().nanos(new KeyedPageStore(getRuntimeContext()));
            getRuntimeContext().getLongCounter(task.sum()).add(nanos);
        }
    }
}
