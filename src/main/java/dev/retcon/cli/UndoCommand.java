package dev.retcon.cli;

import dev.retcon.cli.console.ExitCode;
import dev.retcon.cli.console.Terminal;
import dev.retcon.cli.console.WrongCall;
import dev.retcon.cli.options.JobArgument;
import dev.retcon.cli.options.KeyOption;
import dev.retcon.cli.options.TableOption;
import dev.retcon.cli.options.TopicOptions;
import dev.retcon.cli.print.UndoListing;
import dev.retcon.cli.print.Words;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Key;
import dev.retcon.input.mapping.Times;
import dev.retcon.kafka.inputs.BrokerInputs;
import dev.retcon.local.Broker;
import dev.retcon.mend.undo.Choice;
import dev.retcon.mend.undo.Footprint;
import dev.retcon.mend.undo.Loads;
import java.io.File;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Take records back, as if they had never come. Without --write, only count them.")
final class UndoCommand implements Callable<Integer> {
    private static final Pattern OFFSETS = Pattern.compile("(\\d{1,18})(?:-(\\d{1,18}))?");

    private final Terminal terminal;

    @Mixin
    private JobArgument jobFile = new JobArgument();

    @Option(names = "--load", paramLabel = "ID", description = "The records of the load that printed this id.")
    private @Nullable String load;

    @Option(names = "--file", paramLabel = "NAME", description = "Those of the file that was loaded under this name.")
    private @Nullable String file;

    @Option(names = "--offsets", paramLabel = "FROM-TO", description = "Those at these offsets, both included.")
    private @Nullable String offsets;

    @Option(
            names = "--arrived",
            paramLabel = "FROM..TO",
            description = "Those with a Kafka timestamp in this span, both ends included.")
    private @Nullable String arrived;

    @Option(names = "--topic", paramLabel = "NAME", description = "Only in this input topic.")
    private @Nullable String topic;

    @Option(names = "--partition", paramLabel = "N", description = "The partition of --offsets.")
    private @Nullable Integer partition;

    @Mixin
    private KeyOption key = new KeyOption();

    @Mixin
    private TableOption tableName = new TableOption();

    @Option(names = "--write", description = "Have the job do it. Without this, nothing changes.")
    private boolean write;

    UndoCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Job written = jobFile.read();
        List<Table> tables = tableName.candidates(written);
        Key onlyKey = key.isGiven() ? key.of(TableOption.only(tables)) : null;
        List<String> topics = TopicOptions.inputTopics(tables, topic == null ? List.of() : List.of(topic));
        Function<Job, Choice> chooser = chooser(topic == null ? topics : List.of(topic));
        Broker.requireUsed(written);
        return Broker.use(written, terminal::message, job -> {
            Choice choice = chooser.apply(job);
            Footprint footprint = new Footprint(job, tables, onlyKey, choice, terminal::progress);
            terminal.result(UndoListing.of(choice, footprint));
            terminal.result(
                    write ? Words.given(footprint.give()) : "Nothing has changed. Add --write to take them back.");
            return ExitCode.DONE;
        });
    }

    private Function<Job, Choice> chooser(List<String> topics) {
        if (Stream.of(load != null || file != null, offsets != null, arrived != null)
                        .filter(given -> given)
                        .count()
                != 1) {
            throw new WrongCall(
                    "Name the records in one way: with --load ID, with --file NAME, with --topic T --partition P"
                            + " --offsets FROM-TO, or with --arrived FROM..TO.");
        }
        if (offsets != null) {
            return byOffsets(topics, offsets);
        }
        if (partition != null) {
            throw new WrongCall("--partition goes with --offsets.");
        }
        if (arrived != null) {
            return byArrival(topics, arrived);
        }
        return job -> new Loads(job, topics, load, file == null ? null : new File(file).getName()).choose();
    }

    private Function<Job, Choice> byOffsets(List<String> topics, String given) {
        Matcher range = OFFSETS.matcher(given);
        if (partition == null || topics.size() > 1 || !range.matches()) {
            throw new WrongCall("Give a topic, a partition and two offsets, as in --topic " + topics.get(0)
                    + " --partition 0 --offsets 100-199.");
        }
        int number = partition;
        long first = Long.parseLong(range.group(1));
        long last = range.group(2) == null ? first : Long.parseLong(range.group(2));
        if (last < first) {
            throw new WrongCall("--offsets needs the lower offset first.");
        }
        return job -> Choice.ofOffsets(new BrokerInputs(job), topics.get(0), number, first, last);
    }

    private static Function<Job, Choice> byArrival(List<String> topics, String given) {
        String[] ends = given.split("\\.\\.", -1);
        if (ends.length != 2) {
            throw new WrongCall("--arrived needs two times, as in 2025-03-26T12:00:00Z..2025-03-26T12:30:00Z.");
        }
        long since = WrongCall.inOption("--arrived", () -> Times.parseInstant(ends[0]))
                .toEpochMilli();
        long until =
                WrongCall.inOption("--arrived", () -> Times.parseEnd(ends[1])).toEpochMilli();
        if (until < since) {
            throw new WrongCall("--arrived needs the earlier time first.");
        }
        return job -> Choice.ofArrivals(new BrokerInputs(job), topics, Math.max(0, since), until);
    }
}
