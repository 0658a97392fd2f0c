package dev.retcon.init;

import de.siegmar.fastcsv.reader.CsvReader;
import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.config.file.JobFile;
import dev.retcon.testkit.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What {@code init} prints for some files, and what {@code preview} makes of them with it. */
record Proposal(String text) {
    static Proposal of(String... arguments) {
        return new Proposal(init(arguments).succeeded().out());
    }

    static Outcome init(String... arguments) {
        return Outcome.of(Stream.concat(Stream.of("init"), Stream.of(arguments)).toArray(String[]::new));
    }

    Job job() {
        return JobFile.parse(text, Path.of(""), Map.of());
    }

    Table table() {
        return job().tables().get(0);
    }

    Input input() {
        return table().inputs().get(0);
    }

    /** Some columns of each version in a table's history, from the files and options in the comment's {@code load} commands. None may be rejected. */
    List<String> history(Path folder, Table table, String columns) throws IOException {
        Path file = Files.writeString(folder.resolve("job.yaml"), text);
        List<String> arguments =
                new ArrayList<>(List.of("preview", file.toString(), "--table", table.name(), "--format", "csv"));
        for (String line : text.lines()
                .filter(each -> each.contains("retcon load job.yaml "))
                .toList()) {
            String[] parts = line.substring(line.indexOf("job.yaml ") + "job.yaml ".length())
                    .split(" (?=--)");
            List<String> options = Stream.of(parts)
                    .skip(1)
                    .flatMap(option -> Stream.of(option.split(" ", 2)))
                    .toList();
            int named = options.indexOf("--topic");
            String topic = named < 0 ? table.inputs().get(0).topic() : options.get(named + 1);
            for (String loaded : table.inputsOf(topic).isEmpty() ? new String[0] : parts[0].split(" ")) {
                arguments.addAll(List.of(loaded, "--topic", topic));
            }
            Stream.of(parts)
                    .skip(1)
                    .filter(option -> !option.startsWith("--topic"))
                    .forEach(option -> arguments.addAll(List.of(option.split(" ", 2))));
        }
        String csv = Outcome.of(arguments.toArray(String[]::new)).succeeded().out();
        return CsvReader.builder().ofNamedCsvRecord(csv).stream()
                .map(row -> Stream.of(columns.split(",")).map(row::getField).collect(Collectors.joining(",")))
                .toList();
    }
}
