package dev.retcon.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.cli.print.Escapes;
import dev.retcon.cli.print.Words;
import dev.retcon.commit.Backlog;
import dev.retcon.commit.Commits;
import dev.retcon.commit.RunCounts;
import dev.retcon.config.Job;
import dev.retcon.kafka.client.BrokerFaults;
import dev.retcon.kafka.client.TopicReader;
import dev.retcon.local.Broker;
import dev.retcon.local.Outlook;
import dev.retcon.model.Refusal;
import dev.retcon.output.RejectionWriter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.apache.kafka.common.header.Header;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(description = "Show how far each input is behind, the rejections by reason, and the recent runs.")
final class StatusCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private JobArgument jobFile = new JobArgument();

    StatusCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Job job = jobFile.read();
        if (Broker.isUnused(job)) {
            terminal.result("Nothing has been loaded or run yet: " + job.stateDir() + " has no embedded broker.");
            return ExitCode.DONE;
        }
        try (Broker broker = Broker.open(job, terminal::message)) {
            return BrokerFaults.guard(broker.job().kafka(), () -> report(broker.job()));
        }
    }

    private int report(Job job) {
        Commits commits = Commits.readStable(job);
        Refusal refusal = Outlook.of(job, commits).refusal();
        section(
                "Inputs",
                new Backlog(job)
                        .lags(commits).stream()
                                .map(lag -> describe(lag, refusal == null))
                                .toList());
        section("Rejections in " + job.rejectedTopic(), rejections(job));
        section(
                "Recent runs",
                commits.runs().stream().map(StatusCommand::describe).toList());
        commits.warnings(job).forEach(warning -> terminal.result("warning: " + Escapes.line(warning)));
        if (refusal != null) {
            throw new Refusal("`retcon run` would refuse: " + refusal.getMessage());
        }
        return ExitCode.DONE;
    }

    private void section(String title, List<String> lines) {
        terminal.result(title + (lines.isEmpty() ? ": none" : ":\n  " + String.join("\n  ", lines)));
    }

    private static List<String> rejections(Job job) {
        Map<String, Long> byReason = new TreeMap<>();
        TopicReader.readStable(job.kafka(), job.rejectedTopic(), record -> {
            Header reason = record.headers().lastHeader(RejectionWriter.REASON);
            if (reason != null && reason.value() != null) {
                byReason.merge(new String(reason.value(), UTF_8), 1L, Long::sum);
            }
        });
        return byReason.entrySet().stream()
                .map(reason -> reason.getKey() + ": " + Words.number(reason.getValue()))
                .toList();
    }

    private static String describe(Backlog.Lag lag, boolean canGoOn) {
        return lag.input().topic() + " -> " + lag.table().name() + ": " + (lag.exact() ? "" : "about ")
                + Words.count(lag.records(), "record") + " behind"
                + (lag.lost() ? "; unread input may have expired" : lag.records() == 0 && canGoOn ? ", caught up" : "");
    }

    private static String describe(RunCounts run) {
        return second(run.run()) + " to " + second(run.updated()) + ": " + Words.counts(run)
                + (run.cutShort() ? "; stopped by a signal before it had caught up" : "");
    }

    private static Instant second(long millis) {
        return Instant.ofEpochMilli(millis).truncatedTo(ChronoUnit.SECONDS);
    }
}
