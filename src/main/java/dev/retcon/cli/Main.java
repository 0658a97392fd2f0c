package dev.retcon.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.cli.console.ExitCode;
import dev.retcon.cli.console.ProcessStreams;
import dev.retcon.cli.console.Terminal;
import dev.retcon.local.shortage.MemoryWatch;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code retcon} command. */
@Command(
        name = "retcon",
        description = "Keeps a history table and a current table right, however late the changes come.",
        synopsisSubcommandLabel = "COMMAND",
        commandListHeading = "%nCommands:%n",
        footer = {
            "%nStart with `retcon demo`. `retcon COMMAND --help` lists a command's options.",
            "Exit codes: 0 done, 1 failed, 2 wrong call or job file, 3 done with rejections,",
            "128 plus the signal's number if a signal left the work unfinished."
        })
public final class Main {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    private Main() {}

    public static void main(String[] args) {
        Terminal terminal = ProcessStreams.terminal();
        MemoryWatch.start(terminal::lastMessage);
        System.exit(run(args, terminal));
    }

    /** Runs a command in this process, and returns its exit code. */
    public static int run(String[] args, InputStream in, PrintStream out, PrintStream err) {
        return run(args, new Terminal(in, out, err, false));
    }

    /** Lambdas, not method references: those would load every command's class, and Flink and Kafka with them. */
    private static Map<String, Function<Terminal, Callable<Integer>>> commands() {
        Map<String, Function<Terminal, Callable<Integer>>> commands = new LinkedHashMap<>();
        commands.put("demo", terminal -> new DemoCommand(terminal));
        commands.put("init", terminal -> new InitCommand(terminal));
        commands.put("run", terminal -> new RunCommand(terminal));
        commands.put("load", terminal -> new LoadCommand(terminal));
        commands.put("preview", terminal -> new PreviewCommand(terminal));
        commands.put("show", terminal -> new ShowCommand(terminal));
        commands.put("sync", terminal -> new SyncCommand(terminal));
        commands.put("explain", terminal -> new ExplainCommand(terminal));
        commands.put("check", terminal -> new CheckCommand(terminal));
        commands.put("status", terminal -> new StatusCommand(terminal));
        commands.put("undo", terminal -> new UndoCommand(terminal));
        commands.put("erase", terminal -> new EraseCommand(terminal));
        commands.put("prune", terminal -> new PruneCommand(terminal));
        commands.put("repair", terminal -> new RepairCommand(terminal));
        commands.put("rebuild", terminal -> new RebuildCommand(terminal));
        commands.put("move", terminal -> new MoveCommand(terminal));
        return commands;
    }

    private static int run(String[] args, Terminal terminal) {
        try {
            int exitCode = execute(args, terminal);
            terminal.flush();
            return exitCode;
        } catch (ParameterException wrongCall) {
            terminal.message(explain(wrongCall));
            return ExitCode.WRONG_CALL;
        } catch (Exception | Error failure) {
            return Failures.report(failure, terminal);
        }
    }

    private static int execute(String[] args, Terminal terminal) throws Exception {
        CommandLine root = commandLine(args, terminal);
        CommandLine.ParseResult parsed = root.parseArgs(args);
        if (CommandLine.printHelpIfRequested(parsed)) {
            return ExitCode.DONE;
        }
        if (!parsed.hasSubcommand()) {
            terminal.message(root.getUsageMessage(CommandLine.Help.Ansi.OFF).stripTrailing());
            return ExitCode.WRONG_CALL;
        }
        Callable<Integer> command =
                parsed.subcommand().commandSpec().commandLine().getCommand();
        return command.call();
    }

    private static CommandLine commandLine(String[] args, Terminal terminal) {
        CommandLine root = new CommandLine(new Main());
        String version = Main.class.getPackage().getImplementationVersion();
        root.getCommandSpec().version("retcon " + Objects.requireNonNullElse(version, "(development build)"));
        Map<String, Function<Terminal, Callable<Integer>>> commands = commands();
        if (args.length > 0 && commands.containsKey(args[0])) {
            commands.keySet().removeIf(name -> !name.equals(args[0]));
        }
        commands.forEach((name, command) -> root.addSubcommand(name, command.apply(terminal)));
        root.getSubcommands()
                .values()
                .forEach(command -> command.getCommandSpec().usageMessage().sortOptions(false));
        return root.setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setInterpolateVariables(false)
                .setOut(new PrintWriter(new OutputStreamWriter(terminal.out(), UTF_8), true));
    }

    private static String explain(ParameterException wrongCall) {
        String fault = wrongCall.getMessage();
        if (wrongCall instanceof UnmatchedArgumentException unmatched) {
            if (wrongCall.getCommandLine().getParent() == null && !unmatched.isUnknownOption()) {
                fault = "Unknown command: '" + unmatched.getUnmatched().get(0) + "'";
            }
            if (!unmatched.getSuggestions().isEmpty()) {
                fault += "\nDid you mean " + unmatched.getSuggestions().get(0) + "?";
            }
        }
        CommandSpec command = wrongCall.getCommandLine().getCommandSpec();
        command.usageMessage().abbreviateSynopsis(true);
        String synopsis = new CommandLine.Help(command, CommandLine.Help.defaultColorScheme(CommandLine.Help.Ansi.OFF))
                .synopsis(0);
        return fault + "\nUsage: " + synopsis.strip() + "\nSee `" + command.qualifiedName() + " --help`.";
    }
}
