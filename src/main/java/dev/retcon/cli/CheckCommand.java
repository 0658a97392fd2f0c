package dev.retcon.cli;

import dev.retcon.cli.console.ExitCode;
import dev.retcon.cli.console.Terminal;
import dev.retcon.cli.options.FromOption;
import dev.retcon.cli.options.JobArgument;
import dev.retcon.cli.print.Escapes;
import dev.retcon.cli.print.Words;
import dev.retcon.config.Job;
import dev.retcon.config.RegistrySettings;
import dev.retcon.engine.model.Refusal;
import dev.retcon.job.commit.Mark;
import dev.retcon.job.settings.Need;
import dev.retcon.job.settings.RecordedTable;
import dev.retcon.job.settings.SettingsCheck;
import dev.retcon.kafka.client.BrokerFaults;
import dev.retcon.kafka.client.TopicUse;
import dev.retcon.kafka.client.Topics;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.kafka.orders.OrderLog;
import dev.retcon.load.InputWarnings;
import dev.retcon.local.Broker;
import dev.retcon.local.HeldState;
import dev.retcon.local.Outlook;
import dev.retcon.local.StateFolder;
import dev.retcon.mend.erase.Heirs;
import dev.retcon.mend.repair.SavedRun;
import dev.retcon.output.Subjects;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(description = "Check the job file, the connection, the topics, and what an edit needs. Changes nothing.")
final class CheckCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private JobArgument jobFile = new JobArgument();

    @Mixin
    private FromOption from = new FromOption();

    /**
     * @param needs by table
     * @param refusal null if a run would go on
     */
    private record Prospect(
            Map<String, Need> needs, @Nullable Refusal refusal) {}

    CheckCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Job job = HeldState.admitCandidate(jobFile.read(), terminal::message);
        String savepoint = from.savepoint() == null ? null : StateFolder.savepoint(from.savepoint());
        Map<String, Boolean> subjects = Subjects.rehearse(job);
        if (Broker.isUnused(job)) {
            verdict(job, null);
            terminal.result(
                    "Kafka: the embedded broker, which the first load or run sets up in " + job.stateDir() + ".");
            reportRegistry(job.registry(), subjects);
            report(
                    job,
                    Map.of(),
                    job.tables().stream()
                            .flatMap(table -> table.hashWarnings().stream())
                            .toList());
            return ExitCode.DONE;
        }
        try (Broker broker = Broker.open(job, terminal::message)) {
            Map<String, Topics.Found> found = Topics.rehearse(broker.job());
            Job reachable = broker.job();
            Commits commits = BrokerFaults.guard(reachable.kafka(), () -> Commits.readStable(reachable));
            Prospect prospect = BrokerFaults.guard(reachable.kafka(), () -> prospect(reachable, commits, savepoint));
            Refusal refusal = prospect.refusal();
            verdict(job, refusal);
            prospect.needs().forEach(this::reportNeed);
            terminal.result("Kafka: connected to "
                    + (Broker.isEmbedded(job)
                            ? "the embedded broker"
                            : job.kafka().broker()) + ".");
            reportRegistry(job.registry(), subjects);
            report(job, found, BrokerFaults.guard(reachable.kafka(), () -> InputWarnings.of(reachable, commits)));
            if (refusal != null) {
                throw new Refusal("`retcon run` would refuse: " + refusal.getMessage());
            }
        }
        return ExitCode.DONE;
    }

    private static Prospect prospect(Job job, Commits commits, @Nullable String savepoint) {
        Map<String, RecordedTable> saved =
                savepoint == null ? null : new SavedRun(savepoint).ledger().writtenUnder(commits);
        Map<String, Need> needs = SettingsCheck.needs(
                job,
                commits,
                table -> saved == null
                        ? RecordedTable.in(commits, table)
                        : Optional.ofNullable(saved.get(table.name())));
        try {
            needs.values().forEach(need -> need.requireAtMost(Need.Step.RESTART));
            Heirs.of(job, commits, OrderLog.read(job)).requireSure();
        } catch (Refusal refusal) {
            return new Prospect(needs, refusal);
        }
        Refusal refusal = Outlook.of(job, commits, savepoint).refusal();
        // A job that has never run has nothing to edit.
        return new Prospect(Mark.allIn(commits).isEmpty() ? Map.of() : needs, refusal);
    }

    private void reportNeed(String table, Need need) {
        terminal.result("Table " + table + " needs " + need.step().words() + ".");
        need.reasons().forEach(reason -> terminal.result("  " + reason));
    }

    private void verdict(Job job, @Nullable Refusal refusal) {
        terminal.result(
                "Job file: " + job.name() + " has " + Words.count(job.tables().size(), "table")
                        + (refusal == null ? " and no faults." : ", but the job cannot go on with it."));
    }

    private void reportRegistry(@Nullable RegistrySettings registry, Map<String, Boolean> subjects) {
        if (registry != null) {
            terminal.result("Schema registry: connected to " + registry.url() + ".");
        }
        subjects.forEach((subject, registered) -> terminal.result(
                "  " + subject + (registered ? " has its schema" : " lacks its schema; Retcon will register it")));
    }

    private void report(Job job, Map<String, Topics.Found> found, List<String> slips) {
        terminal.result("Topics:");
        List<TopicUse> uses = TopicUse.of(job);
        int width = uses.stream().mapToInt(use -> use.topic().length()).max().orElse(1);
        List<String> warnings = new ArrayList<>(slips);
        for (TopicUse use : uses) {
            Topics.Found topic = found.get(use.topic());
            String about = "missing; Retcon will create it";
            if (topic != null) {
                Retention retention = new Retention(topic.settings());
                about = Words.count(topic.facts().partitions(), "partition") + ", " + retention.describe();
                warnings.addAll(retention.warnings(use, Broker.isEmbedded(job)));
            }
            String role = use.role().name().toLowerCase(Locale.ROOT);
            terminal.result(String.format(Locale.ROOT, "  %-" + width + "s  %-8s  %s", use.topic(), role, about));
        }
        warnings.forEach(warning -> terminal.result("warning: " + Escapes.line(warning)));
    }
}
