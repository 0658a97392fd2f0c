package dev.retcon.bench;

import dev.retcon.config.Job;
import dev.retcon.config.JobFile;
import dev.retcon.text.JsonText;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The job file of a run. It says as little as it can, so that the defaults that ship are what is measured.
 *
 * @param targetLag null for the default
 * @param defaultOutputs whether to write the retract log too
 */
record Setup(@Nullable Duration targetLag, boolean defaultOutputs) {
    static final Setup STANDARD = new Setup(null, false);
    static final int PARALLELISM = 2;

    /** RocksDB's memory in {@code cold}, over all slots. Much below this it would flush its write buffers without pause. */
    private static final String COLD_MEMORY = "96m";

    private static final String JOB_FILE = """
            name: %s
            kafka:
              bootstrap.servers: "%s"
              consumer: {interceptor.classes: %s}
            flink: {%s}
            %s
            tables:
              customer:
                key: [id]
                inputs: [{topic: %s, time: ts}]
                %s
            """;
    private static final String UPSERTS = """
            outputs: [{topic: %s.customer.history, rows: history, style: upsert}, \
            {topic: %1$s.customer.current, rows: current, style: upsert}]""";

    static String input(Job job) {
        return job.tables().get(0).inputs().get(0).topic();
    }

    static String history(Job job) {
        return job.name() + ".customer.history";
    }

    static String current(Job job) {
        return job.name() + ".customer.current";
    }

    Job job(Rig rig, String name, String input, Workload workload) {
        Map<String, String> flink = new LinkedHashMap<>();
        flink.put("parallelism.default", String.valueOf(PARALLELISM));
        flink.put("restart-strategy.type", "none");
        flink.put("metrics.reporter.bench.factory.class", SourceCounter.class.getName());
        if (workload == Workload.COLD) {
            flink.put("taskmanager.memory.managed.size", COLD_MEMORY);
        }
        flink.putAll(rig.options().flink());
        String text = JOB_FILE.formatted(
                name,
                rig.broker().address(),
                SourceGate.class.getName(),
                flink.entrySet().stream()
                        .map(option -> JsonText.quote(option.getKey()) + ": " + JsonText.quote(option.getValue()))
                        .collect(Collectors.joining(", ")),
                targetLag == null ? "" : "target_lag: " + targetLag.toSeconds() + "s",
                input,
                defaultOutputs ? "" : UPSERTS.formatted(name));
        return JobFile.parse(text, rig.folder(), Map.of());
    }
}
