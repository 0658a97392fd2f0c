package dev.retcon.cli;

import dev.retcon.cli.console.ExitCode;
import dev.retcon.cli.console.Terminal;
import dev.retcon.cli.console.WrongCall;
import dev.retcon.cli.options.FileArguments;
import dev.retcon.cli.options.JobArgument;
import dev.retcon.cli.options.KeyOption;
import dev.retcon.cli.options.TableOption;
import dev.retcon.cli.print.EraseListing;
import dev.retcon.cli.print.Words;
import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Erasure;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Moment;
import dev.retcon.engine.model.Refusal;
import dev.retcon.engine.model.TimeType;
import dev.retcon.engine.orders.Erase;
import dev.retcon.engine.orders.Order;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.input.files.KeyFile;
import dev.retcon.input.files.OpenFile;
import dev.retcon.input.mapping.Times;
import dev.retcon.job.settings.Mappings;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.kafka.inputs.BrokerInputs;
import dev.retcon.kafka.orders.OrderLog;
import dev.retcon.local.Broker;
import dev.retcon.mend.erase.EraseRequest;
import dev.retcon.mend.erase.Likeness;
import dev.retcon.read.CommittedRows;
import java.io.ByteArrayInputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.commons.lang3.function.Failable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Forget keys for good, with all their history. Without --write, only count their rows.")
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
            description = "Erase only up to and including this time. The default is all that has arrived.")
    private @Nullable String until;

    @Option(names = "--block", description = "Also keep the keys out, whatever comes.")
    private boolean block;

    @Option(names = "--unblock", description = "Let later changes and extracts of the keys count again.")
    private boolean unblock;

    @Option(
            names = "--table",
            paramLabel = "NAME",
            description = "A table, where the job has more than one. Give it once for each.")
    private List<String> tableNames = new ArrayList<>();

    @Option(names = "--only", description = "Leave alone the other tables that have the same key.")
    private boolean only;

    @Option(names = "--write", description = "Have the job do it. Without this, nothing changes.")
    private boolean write;

    EraseCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Job written = jobFile.read();
        List<Table> tables = tables(written);
        List<EraseRequest> requests = requests(tables);
        Broker.requireUsed(written);
        return Broker.use(written, terminal::message, job -> {
            OrderHistory orders = OrderLog.read(job);
            List<String> siblings = only ? List.of() : siblings(job, requests, orders);
            requests.forEach(request -> terminal.result(
                    unblock
                            ? EraseListing.unblock(request, request.barred(orders))
                            : EraseListing.erase(
                                    request, new CommittedRows(job, terminal::progress).atStake(request))));
            terminal.result(EraseListing.afterwards(kind()));
            if (!unblock) {
                terminal.result(EraseListing.whereabouts(
                        job, tables, Broker.isEmbedded(written), otherReaders(job, tables, orders)));
            }
            if (!siblings.isEmpty() && write) {
                throw new Refusal(EraseListing.siblings(siblings) + " Nothing has changed.");
            } else if (!siblings.isEmpty()) {
                terminal.result(EraseListing.siblings(siblings));
            }
            terminal.result(
                    write
                            ? give(job, requests, orders)
                            : "Nothing has changed. Add --write to " + (unblock ? "unblock." : "erase."));
            return ExitCode.DONE;
        });
    }

    private static String give(Job job, List<EraseRequest> requests, OrderHistory orders) {
        String id = Order.newId();
        long now = System.currentTimeMillis();
        long at = requests.stream()
                .mapToLong(request -> request.earliestTime(now, orders, new BrokerInputs(job)))
                .max()
                .orElseThrow();
        List<Erase> order = requests.stream()
                .flatMap(request -> request.order(job, orders, id, now, at).stream())
                .toList();
        if (order.isEmpty()) {
            return "Nothing has changed, since there is nothing to unblock.";
        }
        OrderLog.append(job, order);
        return Words.given(id);
    }

    private EraseRequest.Kind kind() {
        if (Stream.of(until != null, block, unblock).filter(given -> given).count() > 1) {
            throw new WrongCall("Give only one of --until, --block and --unblock.");
        }
        if (block || unblock) {
            return block ? EraseRequest.Kind.BLOCK : EraseRequest.Kind.UNBLOCK;
        }
        return until == null ? EraseRequest.Kind.ALL : EraseRequest.Kind.UNTIL;
    }

    private List<Table> tables(Job job) {
        List<Table> tables = tableNames.isEmpty()
                ? List.of(TableOption.only(job.tables()))
                : tableNames.stream()
                        .distinct()
                        .map(name -> TableOption.named(job, name))
                        .toList();
        List<String> columns = tables.get(0).key();
        for (Table table : tables) {
            if (!table.key().equals(columns) && Set.copyOf(table.key()).equals(Set.copyOf(columns))) {
                throw new WrongCall(
                        "The tables have their key columns in different orders. Erase each on its own, with --only.");
            }
        }
        return tables;
    }

    private List<EraseRequest> requests(List<Table> tables) {
        EraseRequest.Kind kind = kind();
        if (key.isGiven() == (keyFile != null)) {
            throw new WrongCall("Name one key with --key VALUE, or many with --keys FILE.");
        }
        Map<Table, Set<Key>> keys = keyFile == null ? new HashMap<>() : read(keyFile, tables);
        return tables.stream()
                .map(table -> new EraseRequest(
                        table,
                        keys.computeIfAbsent(table, first -> Set.of(key.of(table))),
                        kind,
                        until == null ? null : last(table, until)))
                .toList();
    }

    /** Each table cleans the keys in its own way, and standard input can be read only once. */
    private Map<Table, Set<Key>> read(String argument, List<Table> tables) {
        Map<Table, Set<Key>> keys = new HashMap<>();
        FileArguments.check(argument);
        FileArguments.open(argument, terminal, file -> {
            byte[] bytes = Failable.get(file.content()::readAllBytes);
            for (Table table : tables) {
                KeyFile ofTable = new KeyFile(table);
                ofTable.read(new OpenFile(file.label(), file.name(), new ByteArrayInputStream(bytes)));
                keys.put(table, ofTable.keys());
            }
        });
        return keys;
    }

    /** The tables that were not named, and would go on holding the same entities, or keeping them out. */
    private List<String> siblings(Job job, List<EraseRequest> requests, OrderHistory orders) {
        return job.tables().stream()
                .filter(other -> requests.stream()
                        .noneMatch(request -> request.table().name().equals(other.name())))
                .filter(other -> requests.stream().anyMatch(request -> Likeness.shareKey(request.table(), other)))
                .filter(other -> !unblock
                        || orders.erasures(other.name()).values().stream().anyMatch(Erasure::barsExtracts))
                .map(Table::name)
                .toList();
    }

    private static List<String> otherReaders(Job job, List<Table> tables, OrderHistory orders) {
        Map<String, Mappings> all = new TreeMap<>(Mappings.byTable(job, Commits.readStable(job), orders));
        tables.forEach(table -> all.remove(table.name()));
        all.values().removeIf(other -> other.topics().stream().allMatch(topic -> tables.stream()
                .allMatch(table -> table.inputsOf(topic).isEmpty())));
        return List.copyOf(all.keySet());
    }

    private static Moment last(Table table, String until) {
        Moment last = WrongCall.inOption("--until", () -> {
            if (table.timeType() == TimeType.NUMBER) {
                return new Moment(Times.parse(until, table), 0);
            }
            return table.timeType() == TimeType.DATE && !Times.hasTimeOfDay(until)
                    ? Moment.endOfDay(Times.parse(until, table))
                    : Objects.requireNonNull(table.momentOf(Times.parseInstant(until)));
        });
        requireNotFarAhead(table, last);
        return last;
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
                "--until is further ahead than max_future allows. Leave it out to erase all that has arrived.");
    }
}
