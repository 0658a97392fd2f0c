package dev.retcon.cli.status;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.cli.print.Escapes;
import dev.retcon.cli.print.Words;
import dev.retcon.cli.status.StatusSection.Entry;
import dev.retcon.config.Job;
import dev.retcon.engine.model.Refusal;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.job.progress.Backlog;
import dev.retcon.job.progress.JobProgress;
import dev.retcon.job.progress.Pulse;
import dev.retcon.job.progress.RunCounts;
import dev.retcon.job.progress.WaitingChanges;
import dev.retcon.kafka.client.Syncs;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.kafka.orders.OrderLog;
import dev.retcon.load.InputWarnings;
import dev.retcon.local.Outlook;
import dev.retcon.state.Documents;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a job is doing, as its topics and its state folder tell.
 *
 * @param lag how long the oldest input that is not in the tables has waited
 * @param refusal why {@code run} would not go on
 */
public record Status(
        boolean running,
        @Nullable Instant lastCommit,
        Duration lag,
        boolean losesInput,
        List<Syncs.Lag> syncs,
        List<StatusSection> sections,
        List<String> warnings,
        @Nullable String refusal) {
    /** Of a job whose embedded broker has never been started. A script finds each section all the same. */
    public static final Status UNUSED = new Status(
            false,
            null,
            Duration.ZERO,
            false,
            List.of(),
            Stream.of(
                            "inputs",
                            "syncs",
                            "waiting",
                            "rejections",
                            "orders",
                            "erases",
                            "returned_keys",
                            "blocked_keys",
                            "horizons",
                            "edits",
                            "open_extracts",
                            "unused_fields",
                            "runs")
                    .map(name -> new StatusSection(name, name, List.of(), List.of(), false))
                    .toList(),
            List.of(),
            null);

    public static Status of(Job job, boolean embedded) {
        Commits commits = Commits.readStable(job);
        Refusal refusal = Outlook.of(job, commits).refusal();
        List<Backlog.Lag> lags = new Backlog(job).lags(new JobProgress(commits));
        Map<String, WaitingChanges.Count> waiting =
                new JobProgress(commits).waiting().map(WaitingChanges::tables).orElse(Map.of());
        OrderHistory orders = OrderLog.read(job);
        List<Syncs.Lag> syncs = Syncs.lags(job);
        List<StatusSection> sections = List.of(
                StatusSection.of("inputs", "Inputs", lags, lag -> input(lag, refusal == null)),
                SyncSection.of(syncs),
                StatusSection.of("waiting", "Changes that wait for their time", waiting.entrySet(), Status::waiting)
                        .unlessEmpty(),
                RejectionSection.of(job, orders, commits),
                OrderSection.of(orders, commits),
                ProofSection.of(job, embedded, orders, commits),
                KeySections.returned(job, commits),
                KeySections.blocked(job, orders),
                HorizonSection.of(job, embedded, orders, commits),
                EditSection.of(commits),
                ExtractSection.of(job, orders, commits),
                FieldSection.of(job, commits),
                StatusSection.of("runs", "Recent runs", new JobProgress(commits).runs(), Status::run));
        return new Status(
                refusal == null && Outlook.isRunning(job, commits),
                lastCommit(commits),
                Stream.concat(
                                lags.stream().map(Status::waited),
                                waiting.values().stream().map(count -> since(Instant.ofEpochMilli(count.next()))))
                        .max(Comparator.naturalOrder())
                        .orElse(Duration.ZERO),
                lags.stream().anyMatch(Backlog.Lag::lost),
                syncs,
                sections,
                Stream.concat(InputWarnings.of(job, commits).stream(), OrderSection.warning(job, orders).stream())
                        .toList(),
                refusal == null ? null : refusal.getMessage());
    }

    public String text() {
        StringBuilder text = new StringBuilder("Job: " + (running ? "running" : "not running") + "\nLast commit: ");
        text.append(lastCommit == null ? "none" : lastCommit + ", " + Words.duration(since(lastCommit)) + " ago");
        text.append("\nLag: " + Words.duration(lag) + "\n");
        sections.forEach(section -> text.append(section.text()));
        warnings.forEach(warning -> text.append("warning: " + Escapes.line(warning) + "\n"));
        return text.toString().stripTrailing();
    }

    public String json() {
        Map<String, @Nullable Object> facts = new HashMap<>();
        facts.put("running", running);
        facts.put("last_commit", lastCommit == null ? null : lastCommit.toString());
        facts.put("lag_seconds", lag.toSeconds());
        facts.put("warnings", warnings);
        facts.put("refusal", refusal);
        sections.forEach(section -> facts.put(section.name(), section.facts()));
        return new String(Documents.write(facts), UTF_8);
    }

    static Instant second(long millis) {
        return Instant.ofEpochMilli(millis).truncatedTo(ChronoUnit.SECONDS);
    }

    private static @Nullable Instant lastCommit(Commits commits) {
        return Stream.concat(
                        new JobProgress(commits).runs().stream().map(RunCounts::updated),
                        new JobProgress(commits).pulse().map(Pulse::at).stream())
                .max(Comparator.naturalOrder())
                .map(Status::second)
                .orElse(null);
    }

    private static Duration waited(Backlog.Lag lag) {
        return lag.since().isPresent() ? since(Instant.ofEpochMilli(lag.since().getAsLong())) : Duration.ZERO;
    }

    /** Another machine's clock may be ahead. */
    static Duration since(Instant time) {
        return Duration.ofMillis(Math.max(0, System.currentTimeMillis() - time.toEpochMilli()));
    }

    private static Entry input(Backlog.Lag lag, boolean canGoOn) {
        String text = lag.input().topic() + " -> " + lag.table().name() + ": " + (lag.exact() ? "" : "about ")
                + Words.count(lag.records(), "record") + " behind"
                + (lag.since().isPresent() ? ", for " + Words.duration(waited(lag)) : "")
                + (lag.lost() ? "; unread input may have expired" : lag.records() == 0 && canGoOn ? ", caught up" : "");
        return new Entry(
                text,
                Map.of(
                        "topic", lag.input().topic(),
                        "table", lag.table().name(),
                        "records_behind", lag.records(),
                        "exact", lag.exact(),
                        "lag_seconds", waited(lag).toSeconds(),
                        "input_lost", lag.lost()));
    }

    private static Entry waiting(Map.Entry<String, WaitingChanges.Count> table) {
        long changes = table.getValue().changes();
        Instant next = second(table.getValue().next());
        return new Entry(
                table.getKey() + ": " + Words.count(changes, "change") + ", the first "
                        + (since(next).isZero() ? "until " : "due since ") + next,
                Map.of("table", table.getKey(), "changes", changes, "next_due", next.toString()));
    }

    private static Entry run(RunCounts run) {
        String text = second(run.run()) + " to " + second(run.updated()) + ": " + Words.counts(run)
                + (run.cutShort() ? "; stopped by a signal before it had caught up" : "");
        return new Entry(
                text,
                Map.of(
                        "started", second(run.run()).toString(),
                        "updated", second(run.updated()).toString(),
                        "read", run.read(),
                        "skipped", run.skipped(),
                        "rejected", run.rejected(),
                        "written", run.written(),
                        "cut_short", run.cutShort()));
    }
}
