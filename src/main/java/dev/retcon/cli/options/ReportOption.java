package dev.retcon.cli.options;

import dev.retcon.cli.console.WrongCall;
import dev.retcon.mend.repair.Report;
import picocli.CommandLine.Option;

/** {@code --format}, for the commands that list differences. */
public final class ReportOption {
    @Option(names = "--format", paramLabel = "FORMAT", description = "Without --write: text (the default) or json.")
    private Report.Format format = Report.Format.TEXT;

    public Report.Format of(boolean write) {
        if (write && format == Report.Format.JSON) {
            throw new WrongCall("--format json is for a listing. Leave out --write.");
        }
        return format;
    }
}
