package dev.retcon.cli;

import dev.retcon.cli.console.ExitCode;
import dev.retcon.cli.console.Terminal;
import dev.retcon.cli.console.WrongCall;
import dev.retcon.cli.options.FileArguments;
import dev.retcon.cli.options.JobArgument;
import dev.retcon.cli.options.KeyOption;
import dev.retcon.cli.options.TableOption;
import dev.retcon.cli.print.OrderListings;
import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Erasure;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Moment;
import dev.retcon.engine.model.TimeType;
import dev.retcon.engine.orders.Erase;
import dev.retcon.engine.orders.Order;
import dev.retcon.input.files.KeyFile;
import dev.retcon.input.mapping.Times;
import dev.retcon.kafka.orders.OrderLog;
import dev.retcon.local.Broker;
import dev.retcon.read.CommittedRows;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Forget keys for good, with all their history. Lists them, until --write.", sortOptions = false)
final class EraseCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private JobArgument jobFile = new JobArgument();

    @Mixin
    private KeyOption key = new KeyOption();

    @Option(
            names = "--keys",
            paramLabel = "FILE",
            description = "The keys in this CSV file, one on each line. '-' is standard input.")
    private @Nullable String keyFile;

    @Option(
            names = "--until",
            paramLabel = "TIME",
            description = "Erase up to and including this time. The default is the present.")
    private @Nullable String until;

    @Mixin
    private TableOption tableName = new TableOption();

    @Option(names = "--write", description = "Give the order. Without it, nothing changes.")
    private boolean write;

    EraseCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Job written = jobFile.read();
        Table table = TableOption.only(tableName.candidates(written));
        Moment last = WrongCall.inOption("--until", () -> last(table));
        requireNotFarAhead(table, last);
        Set<Key> keys = keys(table);
        Broker.requireUsed(written);
        return Broker.use(written, terminal::message, job -> {
            Set<Key> unknown = new CommittedRows(job, terminal::progress).neverWritten(table, keys);
            terminal.result(OrderListings.erase(job, table, keys, unknown, last));
            if (write) {
                List<Erase> order =
                        Erase.of(Order.newId(), System.currentTimeMillis(), table.name(), keys, Erasure.upTo(last));
                OrderLog.append(job, order);
                terminal.result(OrderListings.given(order.get(0).id()));
            } else {
                terminal.result("Nothing has changed. Add --write to erase.");
            }
            return ExitCode.DONE;
        });
    }

    private Set<Key> keys(Table table) {
        if (key.isGiven() == (keyFile != null)) {
            throw new WrongCall("Name one key with --key VALUE, or many with --keys FILE.");
        }
        if (keyFile == null) {
            return Set.of(key.of(table));
        }
        FileArguments.check(keyFile);
        KeyFile keys = new KeyFile(table);
        FileArguments.open(keyFile, terminal, keys::read);
        return keys.keys();
    }

    /** A slip in the year would keep a key out of the table for good. */
    private static void requireNotFarAhead(Table table, Moment last) {
        for (Input input : table.inputs()) {
            if (input.maxFuture() == null
                    || last.time()
                            <= Moment.of(Instant.now().plus(input.maxFuture()), table.timeType(), input.timeZone())
                                    .time()) {
                return;
            }
        }
        throw new WrongCall(
                "--until is further ahead than max_future allows. Leave it out to erase up to the present.");
    }

    /** The present is that of the input whose day is furthest on, so that all that has happened is covered. */
    private Moment last(Table table) {
        if (until == null && table.timeType() == TimeType.NUMBER) {
            throw new WrongCall("The times of " + table.name()
                    + " are numbers, which have no present. Give the last one to erase with --until.");
        }
        if (table.timeType() == TimeType.NUMBER && until != null) {
            return new Moment(Times.parse(until, table), 0);
        }
        if (table.timeType() == TimeType.DATE && until != null && !Times.hasTimeOfDay(until)) {
            return Moment.endOfDay(Times.parse(until, table));
        }
        Instant instant = until == null ? Instant.now() : Times.parseInstant(until);
        return table.inputs().stream()
                .map(input -> Moment.of(instant, table.timeType(), input.timeZone()))
                .max(Comparator.naturalOrder())
                .orElseThrow();
    }
}
