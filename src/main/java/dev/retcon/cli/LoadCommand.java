package dev.retcon.cli;

import dev.retcon.cli.print.Words;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.files.Loader;
import dev.retcon.kafka.client.BrokerFaults;
import dev.retcon.local.Broker;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(description = "Send files to an input topic, each key's records in order.")
final class LoadCommand implements Callable<Integer> {
    private final Terminal terminal;

    private volatile @Nullable Loader started;
    private volatile @Nullable String unfinished;

    @Mixin
    private FileArguments files = new FileArguments();

    @Mixin
    private TopicOptions target = new TopicOptions();

    LoadCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Job job = files.job();
        String topic = target.topic(job);
        files.check();
        LastWords lastWords = new LastWords(terminal, this::howFar);
        try (lastWords;
                Broker broker = Broker.open(job, terminal::message)) {
            return BrokerFaults.guard(broker.job().kafka(), () -> load(broker.job(), topic));
        }
    }

    private int load(Job job, String topic) {
        List<Table> tables = target.tablesReading(job, topic);
        Loader loader = new Loader(job, topic, tables, files.reader(tables, topic), terminal);
        started = loader;
        try (loader) {
            files.forEach(terminal, file -> {
                unfinished = file.label();
                long sent = loader.load(file);
                unfinished = null;
                terminal.result("Sent " + Words.count(sent, "record") + " from " + file.label() + " to " + topic + ".");
            });
        } catch (RuntimeException e) {
            if (loader.sent() > 0) {
                terminal.message(howFar());
            }
            throw e;
        }
        terminal.result("Load id: " + loader.id());
        loader.warnings().forEach(terminal::warning);
        if (loader.rejections() == 0) {
            return ExitCode.DONE;
        }
        terminal.message(Words.count(loader.rejections(), "rejection") + ". The job moves those that were sent to "
                + job.rejectedTopic() + ".");
        return ExitCode.REJECTED;
    }

    private String howFar() {
        Loader loader = started;
        String file = unfinished;
        return "The load stopped after " + Words.count(loader == null ? 0 : loader.sent(), "record")
                + (file == null ? "" : ", before the end of " + file)
                + ". Loading the same files again is safe: a repeated change alters nothing."
                + (loader == null ? "" : " To take them back, give `retcon undo` --load " + loader.id() + ".");
    }
}
