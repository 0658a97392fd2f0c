package dev.retcon.cli;

import dev.retcon.cli.console.ExitCode;
import dev.retcon.cli.console.Terminal;
import dev.retcon.cli.console.WrongCall;
import dev.retcon.cli.options.JobArgument;
import dev.retcon.cli.options.TableOption;
import dev.retcon.cli.print.PruneListing;
import dev.retcon.cli.print.Words;
import dev.retcon.config.Job;
import dev.retcon.config.Output;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Moment;
import dev.retcon.engine.model.Refusal;
import dev.retcon.engine.model.TimeType;
import dev.retcon.engine.orders.Order;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.engine.orders.Prune;
import dev.retcon.engine.timeline.prune.Horizon;
import dev.retcon.input.mapping.Times;
import dev.retcon.kafka.orders.OrderLog;
import dev.retcon.local.Broker;
import dev.retcon.mend.prune.EndedVersions;
import dev.retcon.mend.prune.OutdatedOrders;
import dev.retcon.output.TimeText;
import dev.retcon.read.CommittedRows;
import dev.retcon.read.Query;
import dev.retcon.read.View;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Keep a table's history only from some time on. Without --write, only count what would go.")
final class PruneCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private JobArgument jobFile = new JobArgument();

    @Option(names = "--before", paramLabel = "TIME", description = "Remove the versions that ended by this time.")
    private @Nullable String before;

    @Option(
            names = "--older-than",
            paramLabel = "DURATION",
            description = "Remove the versions that ended at least this long ago, such as 730d.")
    private @Nullable String olderThan;

    @Mixin
    private TableOption tableName = new TableOption();

    @Option(names = "--write", description = "Have the job do it. Without this, nothing changes.")
    private boolean write;

    PruneCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Job written = jobFile.read();
        Table table = TableOption.only(tableName.candidates(written));
        long horizon = horizon(table);
        Broker.requireUsed(written);
        return Broker.use(written, terminal::message, job -> {
            requireForward(table, horizon, OrderLog.read(job));
            terminal.result(PruneListing.of(table, horizon, ended(job, table, horizon), Broker.isEmbedded(written)));
            if (write) {
                Prune order = new Prune(Order.newId(), System.currentTimeMillis(), table.name(), horizon);
                OrderLog.append(job, List.of(order));
                OrderLog.drop(job, OutdatedOrders.of(job));
                terminal.result(Words.given(order.id()));
            } else {
                terminal.result("Nothing has changed. Add --write to prune.");
            }
            return ExitCode.DONE;
        });
    }

    private long horizon(Table table) {
        if ((before == null) == (olderThan == null)) {
            throw new WrongCall("Give the horizon in one way: with --before TIME, or with --older-than DURATION.");
        }
        if (olderThan != null) {
            return ago(table, olderThan);
        }
        String given = Objects.requireNonNull(before);
        long time = WrongCall.inOption("--before", () -> Times.parse(given, table));
        if (table.timeType() != TimeType.NUMBER && time > timeAt(table, Instant.now())) {
            throw new WrongCall("--before is in the future, and a horizon never lies past the present.");
        }
        return time;
    }

    private static long ago(Table table, String text) {
        if (table.timeType() == TimeType.NUMBER) {
            throw new WrongCall("The times of " + table.name()
                    + " are numbers, which have no age. Give the horizon with --before.");
        }
        Duration age = WrongCall.durationIn("--older-than", text);
        if (age.compareTo(Duration.between(Instant.parse("0001-01-02T00:00:00Z"), Instant.now())) > 0) {
            throw new WrongCall("--older-than reaches back before the year 1. Give a shorter time, such as 730d.");
        }
        return timeAt(table, Instant.now().minus(age));
    }

    /** In a table of dates it is the day of the input that is furthest behind, so that no input loses more than was meant. */
    private static long timeAt(Table table, Instant instant) {
        return table.inputs().stream()
                .mapToLong(input ->
                        Moment.of(instant, table.timeType(), input.timeZone()).time())
                .min()
                .orElseThrow();
    }

    private static void requireForward(Table table, long horizon, OrderHistory orders) {
        long present =
                orders.horizons().getOrDefault(table.name(), Horizon.NONE).time();
        if (horizon < present) {
            throw new Refusal(
                    "The horizon of " + table.name() + " is "
                            + TimeText.of(table.timeType(), present).text()
                            + " already, and it only moves forward, since what lay before it is gone. Give that time or a later one.");
        }
    }

    private @Nullable EndedVersions ended(Job job, Table table, long horizon) {
        if (table.outputs().stream().noneMatch(output -> output.rows() == Output.Rows.HISTORY)) {
            return null;
        }
        return EndedVersions.in(
                table,
                new CommittedRows(job, terminal::progress)
                        .of(table, Query.all(View.HISTORY))
                        .rows(),
                horizon);
    }
}
