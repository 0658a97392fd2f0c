package dev.retcon.cli.options;

import dev.retcon.config.Job;
import dev.retcon.config.JobFile;
import java.nio.file.Path;
import picocli.CommandLine.Parameters;

/** The first argument of most commands. */
public final class JobArgument {
    @Parameters(index = "0", paramLabel = "JOB", description = "The job file.")
    private Path path = Path.of("");

    public Path path() {
        return path;
    }

    public Job read() {
        return JobFile.read(path);
    }
}
