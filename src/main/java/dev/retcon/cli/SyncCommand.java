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
import dev.retcon.sync.iceberg.IcebergTarget;
import dev.retcon.sync.postgres.DatabaseUrl;
import dev.retcon.sync.postgres.PostgresTarget;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Keep TABLE_history and TABLE_current in PostgreSQL or Iceberg. Ctrl-C stops it.")
final class SyncCommand implements Callable<Integer> {
    private static final int RECORDS_BETWEEN_LOOKS = 10_000;

    private final Terminal terminal;

    @Mixin
    private JobArgument jobFile = new JobArgument();

    @Option(
            names = "--to",
            required = true,
            paramLabel = "PLACE",
            description =
                    "postgresql://USER@HOST:PORT/DATABASE, with the password in PGPASSWORD or ~/.pgpass. For Iceberg, iceberg:FOLDER, or"
                            + " iceberg:https://HOST/PATH for a REST catalog.")
    private String to = "";

    @Option(names = "--once", description = "Copy what is committed now, and exit.")
    private boolean once;

    @Mixin
    private TableOption tableName = new TableOption();

    @Option(
            names = "--schema",
            paramLabel = "NAME",
            description = "Where the tables go. The default is public in PostgreSQL, and the job's name in Iceberg.")
    private @Nullable String schema;

    @Option(names = "--audit", description = "Also keep TABLE_audit: every row that the history has held, and when.")
    private boolean audit;

    @Option(names = "--full", description = "First compare every row, as after an edit of the tables by hand.")
    private boolean full;

    @Option(
            names = "--catalog",
            paramLabel = "FILE",
            description = "Iceberg's properties for a REST catalog and S3, such as the login.")
    private @Nullable Path catalog;

    @Option(
            names = "--every",
            paramLabel = "DURATION",
            description = "How often to commit to Iceberg. The default is 5m.")
    private @Nullable String every;

    @Option(
            names = "--keep-snapshots",
            paramLabel = "DURATION",
            description = "How long Iceberg's replaced snapshots stay. The default is 1d.")
    private @Nullable String keepSnapshots;

    SyncCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {

        if ("".equals(schema)) {
            throw new WrongCall("--schema needs a name.");
        }
        Job job = jobFile.read();
        Target target = to.startsWith(IcebergTarget.SCHEME) ? iceberg(job) : postgres();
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

    private Target postgres() {
        if (catalog != null || every != null || keepSnapshots != null) {
            throw new WrongCall("--catalog, --every and --keep-snapshots are only for --to iceberg:PLACE.");
        }
        try {
            return new PostgresTarget(DatabaseUrl.parse(to), Objects.requireNonNullElse(schema, "public"));
        } catch (IllegalArgumentException e) {
            throw new WrongCall("--to " + e.getMessage());
        }
    }

    private Target iceberg(Job job) {
        Duration interval = WrongCall.durationIn("--every", Objects.requireNonNullElse(every, "5m"));
        Duration keep = WrongCall.durationIn("--keep-snapshots", Objects.requireNonNullElse(keepSnapshots, "1d"));
        try {
            return new IcebergTarget(to, Objects.requireNonNullElse(schema, job.name()), catalog, interval, keep);
        } catch (IllegalArgumentException e) {
            throw new WrongCall(String.valueOf(e.getMessage()));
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
