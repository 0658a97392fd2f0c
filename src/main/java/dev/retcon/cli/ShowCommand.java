package dev.retcon.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.retcon.cli.console.ExitCode;
import dev.retcon.cli.console.Terminal;
import dev.retcon.cli.console.WrongCall;
import dev.retcon.cli.options.JobArgument;
import dev.retcon.cli.options.PastOptions;
import dev.retcon.cli.options.TableOption;
import dev.retcon.cli.options.ViewOptions;
import dev.retcon.cli.print.Words;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.local.Broker;
import dev.retcon.read.CommittedRows;
import dev.retcon.read.Query;
import dev.retcon.read.View;
import dev.retcon.read.rejected.RejectedTopic;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Print a table from the committed outputs: by default its history.")
final class ShowCommand implements Callable<Integer> {
    /** The bytes of control characters in UTF-8, other than tabs and line breaks. */
    private static final Pattern CONTROL = Pattern.compile("[\\x00-\\x1f\\x7f&&[^\\t\\r\\n]]|\\xc2[\\x80-\\x9f]");

    @Mixin
    private JobArgument jobFile = new JobArgument();

    @Mixin
    private TableOption tableName = new TableOption();

    @Mixin
    private ViewOptions view = new ViewOptions();

    @Mixin
    private PastOptions past = new PastOptions();

    @Option(
            names = "--all",
            description = "With --rejected: also those that a rebuild, an undo or an erase has closed.")
    private boolean all;

    private final Terminal terminal;

    ShowCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Job job = jobFile.read();
        List<Table> tables = tableName.candidates(job);
        past.check(view.wantsRawRejections() ? View.REJECTED : view.view());
        if (view.wantsRawRejections()) {
            printRecords(job, tables);
        } else if (view.view() == View.REJECTED) {
            view.print(read(job, reachable -> rejections(reachable, tables).listing()), terminal);
        } else if (all) {
            throw new WrongCall("--all goes with --rejected.");
        } else {
            Table table = TableOption.only(tables);
            Instant now = Instant.now();
            Query query = past.applyTo(view.query(table, now), now);
            view.print(
                    read(job, reachable -> new CommittedRows(reachable, terminal::progress).of(table, query)),
                    terminal);
        }
        return ExitCode.DONE;
    }

    private void printRecords(Job job, List<Table> tables) {
        long leftOut = read(job, reachable -> rejections(reachable, tables).records(this::printRecord));
        if (leftOut > 0) {
            terminal.message("Left out, as binary, cut short or without content: " + Words.count(leftOut, "record")
                    + ". --format jsonl lists them.");
        }
    }

    /** The bytes stay as they are, even if they are no UTF-8. Only what a terminal would act on is spelled as in JSON. */
    private void printRecord(byte[] record) {
        String safe = CONTROL.matcher(new String(record, ISO_8859_1)).replaceAll(control -> "\\\\u%04x"
                .formatted((int) control.group().charAt(control.group().length() - 1)));
        terminal.out().writeBytes((safe + "\n").getBytes(ISO_8859_1));
    }

    private RejectedTopic rejections(Job job, List<Table> tables) {
        return new RejectedTopic(job, tables, all, terminal::progress);
    }

    /** An embedded broker is let go before rows are printed, which may wait on a pager for as long as its user likes. */
    private <T> T read(Job job, Function<Job, T> reader) {
        Broker.requireUsed(job);
        return Broker.use(job, terminal::message, reader);
    }
}
