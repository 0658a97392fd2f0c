package dev.retcon.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.cli.console.ExitCode;
import dev.retcon.cli.console.Terminal;
import dev.retcon.cli.print.PrintFormat;
import dev.retcon.cli.print.UndoListing;
import dev.retcon.config.Job;
import dev.retcon.config.OwnColumn;
import dev.retcon.config.Table;
import dev.retcon.config.file.JobFile;
import dev.retcon.input.files.CsvOptions;
import dev.retcon.input.files.OpenFile;
import dev.retcon.input.files.RecordFiles;
import dev.retcon.job.progress.Backlog;
import dev.retcon.load.Loader;
import dev.retcon.local.Broker;
import dev.retcon.local.LocalRun;
import dev.retcon.local.StateFolder;
import dev.retcon.local.StopSignal;
import dev.retcon.mend.undo.Choice;
import dev.retcon.mend.undo.Footprint;
import dev.retcon.mend.undo.Loads;
import dev.retcon.read.CommittedRows;
import dev.retcon.read.Listing;
import dev.retcon.read.Query;
import dev.retcon.read.View;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(
        description =
                "Watch a late file correct a history and a wrong one be taken back, on an embedded Kafka and Flink.")
final class DemoCommand implements Callable<Integer> {
    private static final String WRONG = "wrong.json";
    private static final List<Step> STORY = List.of(
            new Step("file-1.json", "Two customers sign up in January."),
            new Step(
                    "file-3.json",
                    "In March, Ana changes her name. The event has no email, so hers is carried forward."),
            new Step(
                    "file-2.json",
                    "February's file comes late: Ana had a new email by then. Her first version is split, and the\n"
                            + "new email flows into the March version and the current row."),
            new Step(WRONG, "A test file is loaded by mistake. It gives both customers a wrong email from March on."),
            new Step(WRONG, "The wrong file is taken back, and the tables are as if it had never come.", true));

    private final Terminal terminal;
    private int changesShown;

    private record Step(String file, String story, boolean undoes) {
        Step(String file, String story) {
            this(file, story, false);
        }
    }

    DemoCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        Path temporary = Files.createTempDirectory("retcon-demo");
        int exitCode = tell(JobFile.parse(resource("job.yaml"), temporary, Map.of()));
        // After a failure the folder stays, for its log.
        StateFolder.discard(temporary);
        if (exitCode == ExitCode.DONE) {
            terminal.result(
                    "\nThese tables were read back from Kafka. README.md shows how to go on with your own files.");
        }
        return exitCode;
    }

    private int tell(Job job) throws IOException {
        terminal.message("Starting Kafka and Flink in this process...");
        try (StateFolder folder = StateFolder.lock(job, notice -> {});
                StopSignal stop = StopSignal.listen();
                Broker broker = Broker.open(job, terminal::message);
                LocalRun run = LocalRun.start(broker.job(), folder, null, stop, terminal::message)) {
            for (Step step : STORY) {
                if (step.undoes()) {
                    undo(broker.job(), step);
                } else {
                    send(broker.job(), step);
                }
                if (!run.catchUp(new Backlog(broker.job()), counts -> {}, notice -> {})) {
                    return ExitCode.stoppedBy(stop.signal());
                }
                show(broker.job());
            }
        }
        return ExitCode.DONE;
    }

    private void send(Job job, Step step) throws IOException {
        String content = resource(step.file());
        terminal.result("\n=== " + step.file() + " ===\n" + step.story() + "\n" + content.stripTrailing());
        String topic = job.tables().get(0).inputs().get(0).topic();
        try (Loader loader = new Loader(
                job, topic, new RecordFiles(job.tables(), topic, Map.of(), UTF_8, CsvOptions.NONE, false), terminal)) {
            loader.load(
                    new OpenFile(step.file(), step.file(), new ByteArrayInputStream(content.getBytes(UTF_8))), null);
        }
    }

    private void undo(Job job, Step step) {
        terminal.result("\n=== retcon undo JOB --file " + step.file() + " --write ===\n" + step.story());
        Choice choice =
                new Loads(job, List.of(job.tables().get(0).inputs().get(0).topic()), null, step.file()).choose();
        Footprint footprint = new Footprint(job, job.tables(), null, choice, terminal::progress);
        terminal.result(UndoListing.of(choice, footprint));
        footprint.give();
    }

    private void show(Job job) {
        Table table = job.tables().get(0);
        CommittedRows committed = new CommittedRows(job, terminal::progress);
        print("History", committed.of(table, Query.all(View.HISTORY)));
        print("Current", committed.of(table, Query.all(View.CURRENT)));
        Listing changes = committed.of(table, Query.all(View.CHANGES));
        print("What this step took back and wrote", withoutThoseShown(changes));
        changesShown = changes.rows().size();
    }

    /** Also leaves out the log's own columns, but for the action, to fit a terminal. */
    private Listing withoutThoseShown(Listing changes) {
        return new Listing(
                changes.view(),
                changes.table(),
                changes.columns().stream()
                        .filter(column -> !column.startsWith("_") || column.equals(OwnColumn.ACTION))
                        .toList(),
                changes.rows().subList(changesShown, changes.rows().size()),
                changes.log(),
                changes.notes());
    }

    private void print(String title, Listing listing) {
        terminal.result("\n" + title + ":");
        PrintFormat.TABLE.print(listing, terminal.out());
        terminal.out().flush();
    }

    private static String resource(String name) throws IOException {
        try (InputStream content = Objects.requireNonNull(DemoCommand.class.getResourceAsStream("demo/" + name))) {
            return new String(content.readAllBytes(), UTF_8);
        }
    }
}
