package dev.retcon.bench.report;

import dev.retcon.bench.Contender;
import dev.retcon.bench.Options;
import dev.retcon.bench.workload.Workload;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The figures as Markdown tables, and as one line of JSON. */
public final class Report {
    private final Options options;
    private final Map<Workload, Map<Contender, Result>> results = new EnumMap<>(Workload.class);
    private final List<Finding> findings = new ArrayList<>();

    public Report(Options options) {
        this.options = options;
    }

    public static String text(String format, Object... values) {
        return String.format(Locale.ROOT, format, values);
    }

    public void add(Workload workload, Map<Contender, Result> byContender) {
        results.put(workload, byContender);
    }

    public void add(List<Finding> more) {
        findings.addAll(more);
    }

    public Map<Workload, Map<Contender, Result>> results() {
        return results;
    }

    public boolean hasWrongOutput() {
        return findings.stream().anyMatch(Finding::isWrong)
                || results.values().stream()
                        .flatMap(byContender -> byContender.values().stream())
                        .anyMatch(result -> !result.hasFigure());
    }

    public String markdown() {
        StringBuilder out = new StringBuilder(text(
                "Scale %s, %d cores, Java %s. %s%s\n\n",
                options.scale(),
                Runtime.getRuntime().availableProcessors(),
                System.getProperty("java.version"),
                options.check() ? "The output of each finished run was checked." : "Output was NOT checked.",
                options.flink().isEmpty()
                        ? ""
                        : " Changed Flink options: " + options.flink().keySet() + "."));
        if (!results.isEmpty()) {
            appendRates(out);
            appendNotes(out);
        }
        if (!findings.isEmpty()) {
            out.append(header("Also measured", "Figure", "Must"));
            findings.forEach(finding -> out.append(row(finding.subject(), finding.figure(), finding.verdict())));
            out.append('\n');
        }
        return out.toString();
    }

    /** Median events per second. A contender that wrote wrong output has null. */
    public String json() {
        StringJoiner workloads = new StringJoiner(",", "{", "}");
        results.forEach((workload, byContender) -> {
            StringJoiner rates = new StringJoiner(",", "{", "}");
            byContender.forEach((contender, result) ->
                    rates.add(text("\"%s\":%s", contender, result.hasFigure() ? Math.round(result.median()) : "null")));
            workloads.add(text("\"%s\":%s", workload, rates));
        });
        return workloads.toString();
    }

    private void appendRates(StringBuilder out) {
        out.append("Events per second: the median of each contender's runs, and their range.\n\n");
        out.append(header("Workload", "Contender", "Runs", "Events/s", "Retcon's rate against it", "Slowest commit"));
        results.forEach((workload, byContender) -> byContender.forEach((contender, result) -> out.append(row(
                "`" + workload + "`",
                contender.title(),
                String.valueOf(result.runs().size()),
                rate(result),
                contender == Contender.RETCON
                        ? ""
                        : ratio(byContender.get(Contender.RETCON), result, workload.against(contender)),
                text("%.1f s", result.slowestCheckpointSeconds())))));
        out.append('\n');
    }

    private void appendNotes(StringBuilder out) {
        results.forEach((workload, byContender) -> byContender.forEach((contender, result) -> result.notes()
                .forEach(note -> out.append(text("- `%s`: %s %s.\n", workload, contender.title(), note)))));
        if (options.contenders().stream().anyMatch(Contender::isPeer)) {
            out.append(text(
                    "- A peer is cut off after %d s, or half as long again if it has only to commit. It is then"
                            + " credited with every event that it has read, committed or not.\n",
                    options.cutOff().toSeconds()));
        }
        out.append('\n');
    }

    private static String rate(Result result) {
        if (!result.hasFigure()) {
            return "wrong output";
        }
        return text("%,.0f", result.median())
                + (result.runs().size() > 1 ? text(" (%,.0f to %,.0f)", result.lowest(), result.highest()) : "")
                + (result.has(Run.Ending.CUT_OFF) ? ", cut off" : "");
    }

    private static String ratio(@Nullable Result retcon, Result other, Workload.@Nullable Target target) {
        if (retcon == null || !retcon.hasFigure() || !other.hasFigure()) {
            return "";
        }
        double ratio = retcon.median() / other.median();
        String figure = text(ratio < 10 ? "%.2f" : "%.0f", ratio);
        if (target == null) {
            return figure;
        }
        if (target.aim() == target.must()) {
            return text("%s (must %s: %s)", figure, plain(target.must()), ratio >= target.must() ? "met" : "MISSED");
        }
        String verdict = ratio >= target.must() ? "must met" : "must MISSED";
        return text(
                "%s (must %s, aim %s: %s)",
                figure, plain(target.must()), plain(target.aim()), ratio >= target.aim() ? "aim met" : verdict);
    }

    private static String plain(double number) {
        return Double.toString(number).replaceFirst("\\.0$", "");
    }

    private static String header(String... titles) {
        return row(titles) + "|---".repeat(titles.length) + "|\n";
    }

    private static String row(String... cells) {
        return "| " + String.join(" | ", cells) + " |\n";
    }
}
