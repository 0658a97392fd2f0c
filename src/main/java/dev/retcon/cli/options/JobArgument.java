package dev.retcon.cli.options;

import dev.retcon.cli.console.WrongCall;
import dev.retcon.config.InvalidJobFile;
import dev.retcon.config.Job;
import dev.retcon.config.file.JobFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The first argument of most commands. */
public final class JobArgument {
    @Spec(Spec.Target.MIXEE)
    private CommandSpec spec = CommandSpec.create();

    @Parameters(index = "0", paramLabel = "JOB", description = "The job file.")
    private String name = "";

    public Path path() {
        return Path.of(name);
    }

    public Job read() {
        try {
            return JobFile.read(path());
        } catch (InvalidJobFile faults) {
            throw isYaml(name) ? faults : misplaced(faults);
        }
    }

    /** The faults of a data file that is read as a job file would only confuse. But a job file may have any name. */
    private WrongCall misplaced(InvalidJobFile faults) {
        CommandLine command = spec.commandLine();
        List<String> call = new ArrayList<>(command.getParseResult().originalArgs());
        for (int i = 0; i < call.size(); i++) {
            if (isYaml(call.get(i)) && Files.exists(Path.of(call.get(i)))) {
                Collections.swap(call, i, call.indexOf(name));
                return new WrongCall(
                        name + " is not a job file. The job file comes first:\n  retcon " + String.join(" ", call));
            }
        }
        return new WrongCall(faults.getMessage() + "\nThe first argument must be the job file, as in `retcon "
                + command.getCommandName() + " job.yaml ...`.");
    }

    private static boolean isYaml(String argument) {
        return argument.matches("(?is).*\\.ya?ml");
    }
}
