package dev.retcon.bench.commands;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Takes three jobs through all commands, and holds the costs against each other and against those of another release. */
public final class Commands {
    private static final List<Integer> KEYS = List.of(1_000, 100_000, 1_000_000);

    /** On the small job, these show what a start costs. */
    private static final List<Step> STARTS =
            List.of(Step.SHOW_CURRENT, Step.STATUS, Step.CHECK, Step.LOAD_FEW, Step.RUN_FEW);

    /** These should cost a large job little more than a small one. */
    private static final List<Step> LOOK_UPS = List.of(Step.SHOW_KEY, Step.ERASE, Step.UNDO);

    private final Path folder;
    private final int runs;
    private final Consumer<String> progress;
    private final List<Line> lines = new ArrayList<>();

    /** @param verdict empty where nothing is demanded */
    public record Line(String subject, String figure, String verdict) {}

    /** @param runs how many turns the short commands get on which a must rests */
    public Commands(Path folder, int runs, Consumer<String> progress) {
        this.folder = folder;
        this.runs = runs;
        this.progress = progress;
    }

    /** @param release the folder of an unpacked tarball, which takes turns with this checkout */
    public List<Line> measure(double scale, @Nullable Path release) throws IOException, InterruptedException {
        Launcher own = new Launcher(Path.of(""), Files.createTempDirectory(folder, "cache"));
        Launcher other = release == null ? null : new Launcher(release, Files.createTempDirectory(folder, "cache"));
        own.call(folder, "--version");
        own.awaitArchive();
        List<TimedJob> jobs = new ArrayList<>();
        List<TimedJob> others = new ArrayList<>();
        for (int size : KEYS) {
            int keys = Math.max(10, (int) (size * scale));
            TimedJob job = new TimedJob(own, folder, keys);
            List<Step> compared =
                    size == KEYS.get(0) ? STARTS : size == KEYS.get(2) ? List.of(Step.SHOW_CURRENT) : List.of();
            TimedJob rival = other == null || compared.isEmpty() ? null : new TimedJob(other, folder, keys);
            walk(job, size == KEYS.get(0) ? STARTS : LOOK_UPS, rival, compared);
            jobs.add(job);
            if (rival != null) {
                others.add(rival);
            }
        }
        report(jobs, "");
        report(others, ", the other release");
        judge(jobs.get(1), jobs.get(2));
        if (!others.isEmpty()) {
            STARTS.forEach(step ->
                    compare(step, jobs.get(0), others.get(0), "time", Cost::seconds, step == Step.RUN_FEW ? 0.7 : 0.6));
            compare(Step.SHOW_CURRENT, jobs.get(2), others.get(1), "processor time", Cost::processorSeconds, 0.5);
        }
        return lines;
    }

    private void walk(TimedJob job, List<Step> repeated, @Nullable TimedJob rival, List<Step> compared)
            throws IOException, InterruptedException {
        for (Step step : EnumSet.complementOf(EnumSet.of(Step.RUN_FEW))) {
            for (int turn = 0; turn < (repeated.contains(step) ? runs : 1); turn++) {
                // Each run needs records of its own, so these two take their turns together.
                for (Step next : step == Step.LOAD_FEW ? List.of(step, Step.RUN_FEW) : List.of(step)) {
                    time(job, next, "");
                    if (rival != null && (next == Step.LOAD || next == Step.RUN || compared.contains(next))) {
                        time(rival, next, ", the other release");
                    }
                }
            }
        }
    }

    private void time(TimedJob job, Step step, String whose) throws IOException, InterruptedException {
        progress.accept(text("%s at %,d keys%s: %s", step.title, job.keys(), whose, job.time(step)));
    }

    private void report(List<TimedJob> jobs, String whose) {
        for (Step step : Step.values()) {
            String figure = jobs.stream()
                    .filter(job -> job.hasTimed(step))
                    .map(job -> text("%,d keys: %s", job.keys(), job.cost(step)))
                    .collect(Collectors.joining("; "));
            if (!figure.isEmpty()) {
                lines.add(new Line(step.title + whose + ": time, processor time, peak memory", figure, ""));
            }
        }
    }

    private void judge(TimedJob middle, TimedJob large) {
        for (Step step : LOOK_UPS) {
            must(
                    text("%s, processor time at %,d keys against %,d", step.title, large.keys(), middle.keys()),
                    large.cost(step).processorSeconds() / middle.cost(step).processorSeconds(),
                    1.5);
        }
        for (Step step : List.of(Step.REPAIR, Step.REBUILD)) {
            must(
                    text("%s at %,d keys, of the run's processor time", step.title, large.keys()),
                    large.cost(step).processorSeconds() / large.cost(Step.RUN).processorSeconds(),
                    step == Step.REPAIR ? 0.6 : 1.1);
        }
    }

    private void compare(
            Step step, TimedJob job, TimedJob rival, String what, ToDoubleFunction<Cost> figure, double most) {
        must(
                text("%s at %,d keys, of the other release's %s", step.title, job.keys(), what),
                figure.applyAsDouble(job.cost(step)) / figure.applyAsDouble(rival.cost(step)),
                most);
    }

    private void must(String subject, double ratio, double most) {
        lines.add(new Line(subject, text("%.2f", ratio), "at most " + most + (ratio <= most ? ": met" : ": MISSED")));
    }

    private static String text(String format, Object... values) {
        return String.format(Locale.ROOT, format, values);
    }
}
