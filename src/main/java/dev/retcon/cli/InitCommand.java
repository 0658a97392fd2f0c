package dev.retcon.cli;

import dev.retcon.cli.console.ExitCode;
import dev.retcon.cli.console.Terminal;
import dev.retcon.cli.console.WrongCall;
import dev.retcon.cli.options.FileArguments;
import dev.retcon.cli.options.ReadingOptions;
import dev.retcon.config.InvalidJobFile;
import dev.retcon.config.file.JobFile;
import dev.retcon.config.file.Values;
import dev.retcon.engine.model.Refusal;
import dev.retcon.init.GivenAnswers;
import dev.retcon.init.JobDraft;
import dev.retcon.init.OpenQuestion;
import dev.retcon.init.SampleFiles;
import dev.retcon.input.files.RecordFiles;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Print a job file for sample files.")
final class InitCommand implements Callable<Integer> {
    @Parameters(
            arity = "1..*",
            paramLabel = "FILE",
            description = "JSON, JSON Lines, CSV, Avro or Parquet, also gzipped. '-' is standard input.")
    private List<String> files = new ArrayList<>();

    @Option(
            names = "--name",
            paramLabel = "NAME",
            description = "The job's name. The default is that of its first table.")
    private @Nullable String name;

    @Option(
            names = "--key",
            paramLabel = "FIELD",
            description = "The field that identifies a row. Repeat it for a key of several fields, or if files differ.")
    private List<String> key = new ArrayList<>();

    @Option(
            names = "--time",
            paramLabel = "FIELD",
            description =
                    "The field that says when a change happened, or 'none' for full exports. Repeat it if files differ.")
    private List<String> time = new ArrayList<>();

    @Option(
            names = "--time-format",
            paramLabel = "PATTERN",
            description = "How times are written, such as dd/MM/yyyy. May be repeated.")
    private List<String> timeFormats = new ArrayList<>();

    @Mixin
    private ReadingOptions reading = new ReadingOptions();

    private final Terminal terminal;

    InitCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        check();
        SampleFiles samples = new SampleFiles(timeFormats, terminal);
        RecordFiles reader = reading.reader(List.of(), "", false);
        files.forEach(argument -> FileArguments.open(argument, terminal, file -> samples.read(file, reader)));
        try {
            String text = new JobDraft(samples, new GivenAnswers(name, key, time, timeFormats, reading.asGiven()))
                    .text(Instant.now());
            JobFile.parse(text, Path.of(""), Map.of());
            terminal.result(text);
        } catch (OpenQuestion open) {
            throw new WrongCall(String.valueOf(open.getMessage()));
        } catch (InvalidJobFile unusable) {
            throw new Refusal("The samples give no usable job file, so write one by hand. " + unusable.getMessage());
        }
        return ExitCode.DONE;
    }

    private void check() {
        if (name != null && !name.matches("[A-Za-z0-9][A-Za-z0-9._-]{0,99}")) {
            throw new WrongCall(
                    "--name becomes part of topic names, so give up to 100 letters, digits, dots, dashes and underscores.");
        }
        for (String format : timeFormats) {
            if (Values.timePattern(format) == null) {
                throw new WrongCall(
                        "--time-format " + format + " is no java.time pattern such as 'dd/MM/yyyy HH:mm:ss'.");
            }
        }
        reading.check(files);
    }
}
