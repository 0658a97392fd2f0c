package dev.retcon.simulation;

import dev.retcon.config.Job;
import dev.retcon.config.file.JobFile;
import dev.retcon.reference.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** The job files of the simulation, in which each table has one output of each kind. */
public final class JobFiles {
    /** Each is the rows and the style of an output. */
    static final List<String> OUTPUTS =
            List.of("history.upsert", "history.retract", "current.upsert", "current.retract");

    /** An edit asks for the same file several times, and parsing it takes as long as many operations. */
    private static final Map<String, Job> PARSED = new ConcurrentHashMap<>();

    private JobFiles() {}

    public static Job job(String name, Map<String, Settings> tables) {
        if (PARSED.size() > 100) {
            PARSED.clear();
        }
        return PARSED.computeIfAbsent(
                "name: " + name + "\n" + tables(name, tables), text -> JobFile.parse(text, Path.of("."), Map.of()));
    }

    static String topic(String job, String table, String output) {
        return job + "." + table + "." + output;
    }

    static String tables(String job, Map<String, Settings> tables) {
        StringBuilder yaml = new StringBuilder("tables:\n");
        tables.forEach((table, settings) -> {
            String outputs = OUTPUTS.stream()
                    .map(output -> "{topic: " + topic(job, table, output) + ", rows: "
                            + output.replace(".", ", style: ") + "}")
                    .collect(Collectors.joining(", "));
            yaml.append("  " + table + ": {outputs: [" + outputs + "], "
                    + settings.toString().substring(1) + "\n");
        });
        return yaml.toString();
    }
}
