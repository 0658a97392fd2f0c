package dev.retcon.cli;

import dev.retcon.cli.console.ExitCode;
import dev.retcon.cli.console.LastWords;
import dev.retcon.cli.console.RejectionSummary;
import dev.retcon.cli.console.Terminal;
import dev.retcon.cli.options.ExtractOptions;
import dev.retcon.cli.options.FileArguments;
import dev.retcon.cli.options.TopicOptions;
import dev.retcon.cli.print.Words;
import dev.retcon.config.Job;
import dev.retcon.input.files.OpenFile;
import dev.retcon.load.ExtractFile;
import dev.retcon.load.Loader;
import dev.retcon.local.Broker;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(description = "Send files to an input topic, each key's records in order.")
final class LoadCommand implements Callable<Integer> {
    private final Terminal terminal;

    private volatile @Nullable Loader started;
    private volatile @Nullable String unfinished;
    private boolean leftOpen;

    @Mixin
    private FileArguments files = new FileArguments();

    @Mixin
    private TopicOptions target = new TopicOptions();

    @Mixin
    private ExtractOptions extracts = new ExtractOptions();

    LoadCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Job job = files.job();
        String topic = target.topic(job);
        files.check();
        List<Optional<ExtractFile>> parts =
                extracts.of(job, Collections.nCopies(files.count(), topic), System.currentTimeMillis());
        LastWords lastWords = new LastWords(terminal, this::howFar);
        try (lastWords) {
            return Broker.use(job, terminal::message, reachable -> load(reachable, topic, parts.iterator()));
        }
    }

    private int load(Job job, String topic, Iterator<Optional<ExtractFile>> parts) {
        RejectionSummary summary = new RejectionSummary(terminal);
        Loader loader = new Loader(job, topic, files.reader(job, topic), summary);
        started = loader;
        try (summary;
                loader) {
            files.forEach(terminal, file -> {
                unfinished = file.label();
                Optional<ExtractFile> part = parts.next();
                long sent = loader.load(file, part.orElse(null));
                unfinished = null;
                terminal.result("Sent " + Words.count(sent, "record") + " from " + file.label() + " to " + topic + ".");
                part.ifPresent(extract -> close(loader, file, extract));
            });
        } catch (RuntimeException e) {
            if (loader.sent() > 0) {
                terminal.message(howFar());
            }
            throw e;
        }
        terminal.result("Load id: " + loader.id());
        loader.warnings().forEach(terminal::warning);
        if (loader.rejections() > 0) {
            terminal.message(Words.count(loader.rejections(), "rejection") + ". The job moves those that were sent to "
                    + job.rejectedTopic() + ".");
        }
        return leftOpen ? ExitCode.FAILED : loader.rejections() > 0 ? ExitCode.REJECTED : ExitCode.DONE;
    }

    private void close(Loader loader, OpenFile file, ExtractFile extract) {
        if (!extract.isLast()) {
            leftOpen |= extract.isCutShort() && !files.isForced();
            return;
        }
        Optional<String> objection = files.isForced() ? Optional.empty() : loader.objection();
        if (objection.isPresent()) {
            leftOpen = true;
            terminal.message(
                    "The extract of " + extract.taken() + " is not closed, so it deletes nothing: " + objection.get()
                            + ". Mend the file and load it again with the same --taken, or first take the load back with `retcon undo`."
                            + " If the export is right as it is, load it again with --force.");
        } else {
            loader.closeExtract(file, extract);
            terminal.result("Closed the extract of " + extract.taken() + ". The keys that it lacks end then.");
        }
    }

    private String howFar() {
        Loader loader = started;
        String file = unfinished;
        return "The load stopped after " + Words.count(loader == null ? 0 : loader.sent(), "record")
                + (file == null ? "" : ", before the end of " + file)
                + ". Loading the same files again is safe: a repeated change alters nothing."
                + (loader == null ? "" : " To take them back, run `retcon undo JOB --load " + loader.id() + "`.");
    }
}
