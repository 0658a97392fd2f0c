package dev.retcon.simulation;

import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.config.file.JobFile;
import dev.retcon.job.settings.RecordedTable;
import dev.retcon.job.settings.TableSettings;
import dev.retcon.reference.Settings;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The job files of the simulation, in which each table has one output of each kind. */
public final class JobFiles {
    /** Each is the rows and the style of an output. */
    static final List<String> OUTPUTS =
            List.of("history.upsert", "history.retract", "current.upsert", "current.retract");

    /** A script asks for the same file many times, and parsing it takes as long as many operations. */
    private static final ThreadLocal<Map<String, Parsed>> PARSED = ThreadLocal.withInitial(HashMap::new);

    private static final int MOST_PARSED = 100;

    /** @param settings by table, as the job records them */
    record Parsed(Job job, Map<String, RecordedTable> settings) {}

    private JobFiles() {}

    public static Job job(String name, Map<String, Settings> tables) {
        return parsed(name, tables).job();
    }

    static Parsed parsed(String name, Map<String, Settings> tables) {
        Map<String, Parsed> known = PARSED.get();
        if (known.size() > MOST_PARSED) {
            known.clear();
        }
        return known.computeIfAbsent(name + tables, first -> {
            Job job = JobFile.parse("name: " + name + "\n" + tables(name, tables), Path.of("."), Map.of());
            return new Parsed(
                    job,
                    job.tables().stream()
                            .collect(Collectors.toMap(Table::name, table -> TableSettings.record(table, Map.of()))));
        });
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
