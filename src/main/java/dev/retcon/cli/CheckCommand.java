package dev.retcon.cli;

import dev.retcon.cli.console.ExitCode;
import dev.retcon.cli.console.Terminal;
import dev.retcon.cli.options.JobArgument;
import dev.retcon.cli.print.Words;
import dev.retcon.config.Job;
import dev.retcon.config.RegistrySettings;
import dev.retcon.engine.model.Refusal;
import dev.retcon.job.settings.SettingsCheck;
import dev.retcon.kafka.client.BrokerFaults;
import dev.retcon.kafka.client.TopicUse;
import dev.retcon.kafka.client.Topics;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.local.Broker;
import dev.retcon.local.Outlook;
import dev.retcon.output.Subjects;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(description = "Check the job file, the connection, the topics, and whether run would refuse. Changes nothing.")
final class CheckCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private JobArgument jobFile = new JobArgument();

    CheckCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Job job = jobFile.read();
        Map<String, Boolean> subjects = Subjects.rehearse(job);
        if (Broker.isUnused(job)) {
            verdict(job, null);
            terminal.result(
                    "Kafka: the embedded broker, which the first load or run sets up in " + job.stateDir() + ".");
            reportRegistry(job.registry(), subjects);
            report(job, Map.of());
            return ExitCode.DONE;
        }
        try (Broker broker = Broker.open(job, terminal::message)) {
            Map<String, Topics.Found> found = Topics.rehearse(broker.job());
            Refusal refusal = BrokerFaults.guard(broker.job().kafka(), () -> refusalOfRun(broker.job()));
            verdict(job, refusal);
            terminal.result("Kafka: connected to "
                    + (Broker.isEmbedded(job)
                            ? "the embedded broker"
                            : job.kafka().broker()) + ".");
            reportRegistry(job.registry(), subjects);
            report(job, found);
            if (refusal != null) {
                throw new Refusal("`retcon run` would refuse: " + refusal.getMessage());
            }
        }
        return ExitCode.DONE;
    }

    private static @Nullable Refusal refusalOfRun(Job job) {
        Commits commits = Commits.readStable(job);
        try {
            SettingsCheck.rehearse(job, commits);
        } catch (Refusal refusal) {
            return refusal;
        }
        return Outlook.of(job, commits).refusal();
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

    private void report(Job job, Map<String, Topics.Found> found) {
        terminal.result("Topics:");
        List<TopicUse> uses = TopicUse.of(job);
        int width = uses.stream().mapToInt(use -> use.topic().length()).max().orElse(1);
        List<String> warnings = new ArrayList<>();
        job.tables().forEach(table -> warnings.addAll(table.hashWarnings()));
        for (TopicUse use : uses) {
            Topics.Found topic = found.get(use.topic());
            String about = "missing; Retcon will create it";
            if (topic != null) {
                Retention retention = new Retention(topic.settings());
                about = Words.count(topic.facts().partitions(), "partition") + ", " + retention.describe();
                warnings.addAll(retention.warnings(use));
            }
            String role = use.role().name().toLowerCase(Locale.ROOT);
            terminal.result(String.format(Locale.ROOT, "  %-" + width + "s  %-8s  %s", use.topic(), role, about));
        }
        warnings.forEach(warning -> terminal.result("warning: " + warning));
    }
}
