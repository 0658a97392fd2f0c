package dev.retcon.cli.options;

import dev.retcon.cli.console.WrongCall;
import dev.retcon.cli.print.Words;
import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.load.ExtractFile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import picocli.CommandLine.Option;

/** {@code --taken} and {@code --more}, which say how files make up extracts. */
public final class ExtractOptions {
    @Option(
            names = "--taken",
            paramLabel = "TIME",
            description = "When an extract was taken: once for each file, or once for all, which are then its parts.")
    private List<String> taken = new ArrayList<>();

    @Option(names = "--more", description = "Further parts of the extract follow, so delete nothing yet.")
    private boolean more;

    /** For each file, by its topic, its part in an extract. */
    public List<Optional<ExtractFile>> of(Job job, List<String> topics, long now) {
        List<Integer> files = IntStream.range(0, topics.size())
                .filter(file -> takesExtracts(job, topics.get(file)))
                .boxed()
                .toList();
        check(files.size(), topics);
        List<Optional<ExtractFile>> parts = new ArrayList<>(Collections.nCopies(topics.size(), Optional.empty()));
        for (int file : files) {
            String topic = topics.get(file);
            String time = takenOf(file, files);
            // With a time for each file, files of one time are parts of one extract only if they follow each other.
            boolean continued = files.stream()
                    .filter(other -> taken.size() == 1 ? other > file : other == file + 1)
                    .anyMatch(other -> topics.get(other).equals(topic)
                            && takenOf(other, files).equals(time));
            parts.set(
                    file,
                    Optional.of(WrongCall.inOption(
                            "--taken", () -> new ExtractFile(job.tables(), topic, time, !more && !continued, now))));
        }
        return parts;
    }

    /** It is given once for all, or for each of the files that are extracts, or for each file. */
    private String takenOf(int file, List<Integer> extracts) {
        if (taken.size() == 1) {
            return taken.get(0);
        }
        return taken.get(taken.size() == extracts.size() ? extracts.indexOf(file) : file);
    }

    private void check(int files, List<String> topics) {
        if (files == 0 && (more || !taken.isEmpty())) {
            throw new WrongCall("--taken and --more are for an input with rows: extract, and " + topics.get(0)
                    + " has none." + " To give other rows a time, use --set FIELD=TIME.");
        }
        if (files > 0 && taken.isEmpty()) {
            throw new WrongCall("The input has rows: extract, so say with --taken TIME when the export was made.");
        }
        if (taken.size() > 1 && taken.size() != files && taken.size() != topics.size()) {
            throw new WrongCall("--taken is given " + taken.size() + " times for " + Words.count(files, "file")
                    + ". Give it once for all files, or once for each, in their order.");
        }
    }

    private static boolean takesExtracts(Job job, String topic) {
        return job.tables().stream()
                .flatMap(table -> table.inputsOf(topic).stream())
                .anyMatch(Input::isExtract);
    }
}
