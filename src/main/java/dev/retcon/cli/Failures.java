package dev.retcon.cli;

import dev.retcon.cli.console.ExitCode;
import dev.retcon.cli.console.ProcessStreams;
import dev.retcon.cli.console.Terminal;
import dev.retcon.cli.console.WrongCall;
import dev.retcon.config.InvalidJobFile;
import dev.retcon.engine.model.Refusal;
import dev.retcon.input.registry.RegistryDown;
import dev.retcon.kafka.client.BrokerFaults;
import dev.retcon.local.LogFile;
import dev.retcon.local.shortage.FullDisk;
import dev.retcon.local.shortage.MemoryWatch;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.slf4j.LoggerFactory;

/** Turns what a command throws into a message and an exit code. Stack traces are for the log file. */
final class Failures {
    private static final int MAX_LINE_LENGTH = 300;

    private Failures() {}

    static int report(Throwable failure, Terminal terminal) {
        int exitCode = explain(failure, terminal);
        if (exitCode == ExitCode.FAILED) {
            FullDisk.hint().filter(hint -> !hint.equals(failure.getMessage())).ifPresent(terminal::message);
        }
        return exitCode;
    }

    private static int explain(Throwable failure, Terminal terminal) {
        List<Throwable> causes = ExceptionUtils.getThrowableList(failure);
        for (Throwable cause : causes) {
            if (cause instanceof ProcessStreams.PipeClosed) {
                return ExitCode.DONE;
            }
            if (cause instanceof InvalidJobFile || cause instanceof WrongCall || cause instanceof Refusal) {
                terminal.message(String.valueOf(cause.getMessage()).stripTrailing());
                return cause instanceof Refusal ? ExitCode.FAILED : ExitCode.WRONG_CALL;
            }
            if (cause instanceof RegistryDown) {
                terminal.message(String.valueOf(cause.getMessage()));
                return ExitCode.FAILED;
            }
            if (cause instanceof OutOfMemoryError) {
                terminal.message(MemoryWatch.MESSAGE);
                return ExitCode.FAILED;
            }
        }
        Optional<Refusal> brokerFault = BrokerFaults.refusal(failure);
        if (brokerFault.isPresent()) {
            return explain(brokerFault.get(), terminal);
        }
        LoggerFactory.getLogger(Failures.class).error("The command failed", failure);
        String line =
                causes.get(causes.size() - 1).toString().lines().findFirst().orElse("");
        terminal.message("Retcon failed unexpectedly: " + StringUtils.left(line, MAX_LINE_LENGTH)
                + "\nThe details are in " + LogFile.path());
        return ExitCode.FAILED;
    }
}
