package dev.retcon.bench.extra;

import dev.retcon.bench.Contender;
import dev.retcon.bench.InputTopic;
import dev.retcon.bench.Race;
import dev.retcon.bench.Rig;
import dev.retcon.bench.Setup;
import dev.retcon.bench.report.Finding;
import dev.retcon.bench.report.Report;
import dev.retcon.bench.report.Run;
import dev.retcon.bench.workload.Workload;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.util.List;
import java.util.function.LongConsumer;

/** Retcon on {@code wide}, and on ten times its events and keys, under the same limit on the heap. */
public final class TenTimes {
    private static final double LOWEST_RATE_SHARE = 0.5;

    private TenTimes() {}

    private record Sized(Run run, long liveHeap) {}

    public static List<Finding> measure(Rig rig, Race race) throws Exception {
        Sized one = run(rig, race, rig.options().scale());
        Sized ten = run(rig, race, rig.options().scale() * 10);
        if (one.run().ending() == Run.Ending.WRONG || ten.run().ending() == Run.Ending.WRONG) {
            return List.of(Finding.wrong("Ten times the input"));
        }
        double share = ten.run().rate() / one.run().rate();
        return List.of(
                Finding.judged(
                        "Ten times the input: rate",
                        Report.text(
                                "%,.0f against %,.0f events/s: %.2f",
                                ten.run().rate(), one.run().rate(), share),
                        "at least " + LOWEST_RATE_SHARE,
                        share >= LOWEST_RATE_SHARE),
                Finding.reported(
                        "Ten times the input: most live heap",
                        Report.text(
                                "%,d against %,d MiB, both under a limit of %,d MiB",
                                ten.liveHeap() >> 20,
                                one.liveHeap() >> 20,
                                Runtime.getRuntime().maxMemory() >> 20)));
    }

    private static Sized run(Rig rig, Race race, double scale) throws Exception {
        try (InputTopic input = new InputTopic(rig, Workload.WIDE, scale)) {
            input.sendMeasured();
            LiveHeap heap = new LiveHeap(input.measuredCount());
            Run run = race.once(Contender.RETCON, input, Setup.STANDARD, heap);
            return new Sized(run, heap.most);
        }
    }

    /** Collects garbage after each fifth of the input, on the clock, and notes what is left. */
    private static final class LiveHeap implements LongConsumer {
        private static final int SAMPLES = 5;

        private final long events;
        private long samples;
        private long most;

        LiveHeap(long events) {
            this.events = events;
        }

        @Override
        public void accept(long read) {
            if (read * SAMPLES / events > samples) {
                samples = read * SAMPLES / events;
                System.gc();
                most = Math.max(
                        most,
                        ManagementFactory.getMemoryPoolMXBeans().stream()
                                .filter(pool -> pool.getType() == MemoryType.HEAP)
                                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                                .sum());
            }
        }
    }
}
