package dev.retcon.mend.rebuild;

import dev.retcon.mend.rebuild.steps.Finding;
import dev.retcon.mend.rebuild.steps.SortedStep;
import dev.retcon.mend.rebuild.steps.Tally;
import org.apache.flink.api.common.accumulators.Accumulator;
import org.apache.flink.api.common.accumulators.LongCounter;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;
import org.apache.flink.util.function.SerializableFunction;

/** Runs a {@link SortedStep} in Flink's batch mode, which brings each key's records together and sorts them by timestamp. */
@SuppressWarnings("NullAway.Init") // The transient fields are set before they are read.
final class StepFunction<K, T, R> extends KeyedProcessFunction<K, T, R> {
    static final OutputTag<Finding> FINDINGS = new OutputTag<>("findings", TypeInformation.of(Finding.class));

    private static final long serialVersionUID = 1L;

    private final SerializableFunction<SortedStep.Results<R>, SortedStep<T>> steps;
    private transient SortedStep<T> step;
    private transient boolean started;

    // These two belong to the call that is under way.
    private transient Context context;
    private transient Collector<R> out;

    StepFunction(SerializableFunction<SortedStep.Results<R>, SortedStep<T>> steps) {
        this.steps = steps;
    }

    /** Counts in the task's accumulators, which Flink adds up for the whole job. */
    static Tally.Counter talliesOf(RuntimeContext task) {
        return (name, count) -> {
            Accumulator<Long, Long> counter = task.getAccumulator(name);
            if (counter == null) {
                task.addAccumulator(name, new LongCounter(count));
            } else {
                counter.add(count);
            }
        };
    }

    @Override
    public void open(OpenContext unused) {
        step = steps.apply(new SortedStep.Results<>(
                next -> out.collect(next),
                finding -> context.output(FINDINGS, finding),
                talliesOf(getRuntimeContext())));
    }

    @Override
    public void processElement(T next, Context keyContext, Collector<R> collector) {
        context = keyContext;
        out = collector;
        if (!started) {
            // This fires when the input ends.
            keyContext.timerService().registerEventTimeTimer(Long.MAX_VALUE);
            started = true;
        }
        step.take(next);
    }

    @Override
    public void onTimer(long timestamp, OnTimerContext keyContext, Collector<R> collector) {
        context = keyContext;
        out = collector;
        step.finish();
        started = false;
    }
}
