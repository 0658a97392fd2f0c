package dev.retcon.cli;

import dev.retcon.cli.console.ExitCode;
import dev.retcon.cli.console.Terminal;
import dev.retcon.cli.console.WrongCall;
import dev.retcon.cli.options.JobArgument;
import dev.retcon.cli.options.TableOption;
import dev.retcon.cli.print.Words;
import dev.retcon.config.Job;
import dev.retcon.kafka.client.BrokerFaults;
import dev.retcon.local.StopSignal;
import dev.retcon.sync.Sync;
import dev.retcon.sync.SyncListener;
import dev.retcon.sync.SyncPlan;
import dev.retcon.sync.Synced;
import dev.retcon.sync.Target;
import dev.retcon.sync.postgres.DatabaseUrl;
import dev.retcon.sync.postgres.PostgresTarget;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Keep TABLE_history and TABLE_current in PostgreSQL. Ctrl-C stops it.", sortOptions = false)
final class SyncCommand implements Callable<Integer> {
    private static final int RECORDS_BETWEEN_LOOKS = 10_000;

    private final Terminal terminal;

    @Mixin
    private JobArgument jobFile = new JobArgument();

    @Option(
            names = "--to",
            required = true,
            paramLabel = "URL",
            description = "postgresql://USER@HOST:PORT/DATABASE. The password comes from PGPASSWORD or ~/.pgpass.")
    private String to = "";

    @Option(names = "--once", description = "Copy what is committed now, and exit.")
    private boolean once;

    @Mixin
    private TableOption tableName = new TableOption();

    @Option(names = "--schema", paramLabel = "NAME", description = "Where the tables go. The default is public.")
    private String schema = "public";

    @Option(names = "--audit", description = "Also keep TABLE_audit: every row that the history has held, and when.")
    private boolean audit;

    @Option(names = "--full", description = "First compare every row, as after an edit of the tables by hand.")
    private boolean full;

    SyncCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {

        if (schema.isEmpty()) {
            throw new WrongCall("--schema needs a name.");
        }
        Target target = new PostgresTarget(url(), schema);
        Job job = jobFile.read();
        SyncPlan plan = new SyncPlan(jobFile.path(), job, tableName.candidates(job), audit, terminal::message);
        if (!once) {
            terminal.message("Syncing " + job.name() + " to " + target + ". Ctrl-C stops it.");
        }
        try (StopSignal stop = StopSignal.listen()) {
            Sync sync = new Sync(plan, target, once, full, stop, new Printer(stop));
            if (BrokerFaults.guard(job.kafka(), sync::run) || !once) {
                return ExitCode.DONE;
            }
            terminal.message("Stopped before it had caught up. The next sync goes on with nothing lost.");
            return ExitCode.stoppedBy(stop.signal());
        }
    }

    private DatabaseUrl url() {
        try {
            return DatabaseUrl.parse(to);
        } catch (IllegalArgumentException e) {
            throw new WrongCall("--to " + e.getMessage());
        }
    }

    /** Says each thing once, until rows have been written again. */
    private final class Printer implements SyncListener {
        private final StopSignal stop;
        private final Set<String> said = new HashSet<>();

        Printer(StopSignal stop) {
            this.stop = stop;
        }

        @Override
        public void synced(Synced result) {
            boolean changed = result.written() + result.deleted() > 0;
            if (once || changed) {
                terminal.result(result.table() + ": " + Words.count(result.written(), "row") + " written, "
                        + Words.number(result.deleted()) + " deleted.");
            }
            if (changed && !once) {
                said.clear();
            }
        }

        @Override
        public void reading(String topic, long records) {
            if (records % RECORDS_BETWEEN_LOOKS == 0) {
                terminal.progress("Reading " + topic + ": " + Words.count(records, "record"));
                if (stop.isRequested()) {
                    throw new Sync.Stopped();
                }
            }
        }

        @Override
        public void notice(String text) {
            if (said.add(text)) {
                terminal.message(text);
            }
        }
    }
}
