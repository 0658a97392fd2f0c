package dev.retcon.bench;

import dev.retcon.config.Job;
import dev.retcon.config.JobFile;
import dev.retcon.config.Output;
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
 * @param schema of the upsert outputs, which then have declared columns; null for plain JSON without them
 */
record Setup(@Nullable Duration targetLag, boolean defaultOutputs, Output.@Nullable Schema schema) {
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
            %s
            tables:
              customer:
                key: [id]
                inputs: [{topic: %s, time: ts%s}]
                %s
                %s
            """;
    private static final String UPSERTS = """
            outputs: [{topic: %s.customer.history, rows: history, style: upsert, schema: %s}, \
            {topic: %1$s.customer.current, rows: current, style: upsert, schema: %2$s}]""";

    Setup(@Nullable Duration targetLag, boolean defaultOutputs) {
        this(targetLag, defaultOutputs, null);
    }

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
                schema == Output.Schema.AVRO
                        ? "schema_registry: {url: '" + rig.registry().url() + "'}"
                        : "",
                input,
                // Avro cannot leave a field out, so a partial row has nulls in their place.
                schema == null ? "" : ", nulls: ignore",
                schema == null ? "" : "columns: {" + Attribute.each(column -> column + ": string") + "}",
                defaultOutputs ? "" : UPSERTS.formatted(name, schema == null ? Output.Schema.NONE : schema));
        return JobFile.parse(text, rig.folder(), Map.of());
    }
}
