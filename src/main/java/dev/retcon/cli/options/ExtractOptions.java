package dev.retcon.cli.options;

import dev.retcon.cli.console.WrongCall;
import dev.retcon.cli.print.Words;
import dev.retcon.config.Job;
import dev.retcon.files.load.ExtractFile;
import dev.retcon.model.Refusal;
import java.util.ArrayList;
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
        List<List<String>> extracts = files.stream()
                .map(file -> List.of(
                        topics.get(file),
                        taken.get(taken.size() == 1 ? 0 : taken.size() == files.size() ? files.indexOf(file) : file)))
                .toList();
        List<Optional<ExtractFile>> parts = new ArrayList<>(
                topics.stream().map(topic -> Optional.<ExtractFile>empty()).toList());
        for (int i = 0; i < files.size(); i++) {
            List<String> extract = extracts.get(i);
            try {
                // Files of one time are parts of one extract if they are named together.
                boolean continued = taken.size() == 1
                        ? extracts.lastIndexOf(extract) > i
                        : files.contains(files.get(i) + 1)
                                && extracts.get(i + 1).equals(extract);
                boolean last = !more && !continued;
                parts.set(
                        files.get(i),
                        Optional.of(new ExtractFile(job.tables(), extract.get(0), extract.get(1), last, now)));
            } catch (Refusal noTime) {
                throw new WrongCall("--taken cannot be used: " + noTime.getMessage() + ".");
            }
        }
        return parts;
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
                .flatMap(table -> table.inputs().stream())
                .anyMatch(input -> input.isExtract() && input.topic().equals(topic));
    }
}
