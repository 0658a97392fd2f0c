package dev.retcon.cli.options;

import dev.retcon.cli.console.Terminal;
import dev.retcon.cli.console.WrongCall;
import dev.retcon.config.Job;
import dev.retcon.engine.model.Refusal;
import dev.retcon.input.files.OpenFile;
import dev.retcon.input.files.RecordFiles;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code JOB FILE...} and how to read the files, as {@code load} and {@code preview} take them. */
public final class FileArguments {
    static final String STANDARD_INPUT = "-";
    private static final int MEGABYTE = 1 << 20;
    private static final int BYTES_WORTH_A_BAR = 4 * MEGABYTE;
    private static final int BAR_WIDTH = 79;

    @Mixin
    private JobArgument jobFile = new JobArgument();

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "FILE",
            description = "JSON, JSON Lines, CSV, Avro or Parquet, also gzipped. '-' is standard input.")
    private List<String> arguments = new ArrayList<>();

    @Mixin
    private ReadingOptions reading = new ReadingOptions();

    @Option(
            names = "--force",
            description = "Take full rows from a CSV file that lacks a column, and close an extract that looks broken.")
    private boolean force;

    public Job job() {
        return jobFile.read();
    }

    public boolean isForced() {
        return force;
    }

    public int count() {
        return arguments.size();
    }

    public RecordFiles reader(Job job, String topic) {
        return reading.reader(job.tables(), topic, force);
    }

    /** Finds a mistake in any argument before the first file is used. */
    public void check() {
        reading.check(arguments);
    }

    /** Opens each file in turn, after {@link #check()}. */
    public void forEach(Terminal terminal, Consumer<OpenFile> reader) {
        arguments.forEach(argument -> open(argument, terminal, reader));
    }

    public static void open(String argument, Terminal terminal, Consumer<OpenFile> reader) {
        if (argument.equals(STANDARD_INPUT)) {
            reader.accept(OpenFile.ofStandardInput(terminal.in()));
            return;
        }
        File file = new File(argument);
        // Unlike Files.newInputStream, this also reads a named pipe.
        try (InputStream plain = new FileInputStream(file);
                InputStream content = withProgress(plain, file, terminal)) {
            reader.accept(new OpenFile(argument, file.getName(), content));
        } catch (IOException e) {
            throw new Refusal("Cannot read " + argument + ": " + e.getMessage());
        } finally {
            terminal.clearProgress();
        }
    }

    public static void check(String argument) {
        if (argument.equals(STANDARD_INPUT)) {
            return;
        }
        File file = new File(argument);
        if (!file.exists()) {
            throw new WrongCall("There is no file " + argument + ".");
        }
        if (file.isDirectory()) {
            throw new WrongCall(argument + " is a folder. Name the files in it, as in " + new File(file, "*") + ".");
        }
        if (!file.canRead()) {
            throw new WrongCall("You have no right to read " + argument + ".");
        }
    }

    private static InputStream withProgress(InputStream content, File file, Terminal terminal) {
        if (!terminal.isInteractive() || file.length() < BYTES_WORTH_A_BAR) {
            return content;
        }
        return ProgressBar.wrap(
                content,
                new ProgressBarBuilder()
                        .setTaskName(file.getName())
                        .setInitialMax(file.length())
                        .setUnit(" MB", MEGABYTE)
                        .setStyle(ProgressBarStyle.ASCII)
                        .setUpdateIntervalMillis(200)
                        .setConsumer(new DelegatingProgressBarConsumer(terminal::progress, BAR_WIDTH)));
    }
}
