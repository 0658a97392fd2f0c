package dev.retcon.cli;

import dev.retcon.cli.console.ExitCode;
import dev.retcon.cli.console.RejectionSummary;
import dev.retcon.cli.console.Terminal;
import dev.retcon.cli.console.WrongCall;
import dev.retcon.cli.options.ColumnOption;
import dev.retcon.cli.options.ExtractOptions;
import dev.retcon.cli.options.FileArguments;
import dev.retcon.cli.options.PrintOptions;
import dev.retcon.cli.options.TopicOptions;
import dev.retcon.cli.options.ViewOptions;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.input.mapping.Times;
import dev.retcon.load.ExtractFile;
import dev.retcon.read.Preview;
import dev.retcon.read.Query;
import java.time.InstantSource;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Print the table that files would give, with no Kafka and no Flink.")
final class PreviewCommand implements Callable<Integer> {

    @Mixin
    private FileArguments files = new FileArguments();

    @Mixin
    private TopicOptions target = new TopicOptions();

    @Mixin
    private ExtractOptions extracts = new ExtractOptions();

    @Mixin
    private ViewOptions view = new ViewOptions();

    @Option(names = "--now", paramLabel = "TIME", description = "Set the clock, to try changes that are dated ahead.")
    private @Nullable String now;

    @Option(names = "--explain", description = "With --key: its changes, and what came of each.")
    private boolean explain;

    @Mixin
    private ColumnOption column = new ColumnOption();

    private final Terminal terminal;

    PreviewCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Job job = files.job();
        Table table = target.table(job);
        List<String> topicOfEach = target.topics(job, files.count());
        InstantSource clock = clock();
        if (column.isGiven() && !explain) {
            throw new WrongCall("--column goes with --explain. To print only some columns, give --columns.");
        }
        Query query = explain ? view.explanation(table) : view.query(table, clock.instant());
        files.check();
        Iterator<String> topics = topicOfEach.iterator();
        Iterator<Optional<ExtractFile>> parts =
                extracts.of(job, topicOfEach, clock.millis()).iterator();
        RejectionSummary summary = new RejectionSummary(terminal);
        Preview preview = new Preview(table, query, clock, summary);
        try (summary) {
            files.forEach(terminal, file -> {
                String topic = topics.next();
                Optional<ExtractFile> part = parts.next();
                preview.take(file, topic, part.orElse(null), files.reader(job, topic));
                if (part.filter(ExtractFile::isLast).isPresent() && !files.isForced()) {
                    preview.objection()
                            .ifPresent(why -> terminal.warning("load would close the extract of "
                                    + part.get().taken() + " only with --force: " + why + "."));
                }
            });
        }
        if (explain) {
            PrintOptions options = view.printing();
            options.print(column.listing(table, preview.explanation(), options.columns()), terminal);
        } else {
            view.print(preview.listing(), terminal);
        }
        return preview.rejectedAny() ? ExitCode.REJECTED : ExitCode.DONE;
    }

    private InstantSource clock() {
        String given = now;
        return given == null
                ? InstantSource.system()
                : InstantSource.fixed(WrongCall.inOption("--now", () -> Times.parseInstant(given)));
    }
}
