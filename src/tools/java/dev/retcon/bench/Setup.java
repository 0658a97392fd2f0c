package dev.retcon.bench;

import dev.retcon.bench.launch.SourceCounter;
import dev.retcon.bench.launch.SourceGate;
import dev.retcon.bench.workload.AccountField;
import dev.retcon.bench.workload.Attribute;
import dev.retcon.bench.workload.Shape;
import dev.retcon.bench.workload.Workload;
import dev.retcon.config.Job;
import dev.retcon.config.Output;
import dev.retcon.engine.text.JsonText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The job file of a run. It says as little as it can, so that the defaults that ship are what is measured.
 *
 * @param targetLag null for the default
 * @param defaultOutputs whether to write the retract log too, as accounts always do
 * @param schema of the upsert outputs, which then have declared columns; null for plain JSON without them
 * @param flink options that overrule those of the command line
 */
public record Setup(
        @Nullable Duration targetLag,
        boolean defaultOutputs,
        Output.@Nullable Schema schema,
        Map<String, String> flink) {
    public static final Setup STANDARD = new Setup(null, false);
    public static final int PARALLELISM = 2;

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
            %s""";
    private static final String CUSTOMERS = """
              customer:
                key: [id]
                inputs: [{topic: %s, time: ts%s}]
                %s
                %s
            """;
    private static final String ACCOUNTS = """
              account:
                key: [Id]
                inputs: [{topic: %s, format: salesforce, object: Account}]
                columns: {Id: string, %s}
            """;
    private static final String UPSERTS = """
            outputs: [{topic: %s.customer.history, rows: history, style: upsert, schema: %s}, \
            {topic: %1$s.customer.current, rows: current, style: upsert, schema: %2$s}]""";

    public Setup(@Nullable Duration targetLag, boolean defaultOutputs) {
        this(targetLag, defaultOutputs, null);
    }

    public Setup(@Nullable Duration targetLag, boolean defaultOutputs, Output.@Nullable Schema schema) {
        this(targetLag, defaultOutputs, schema, Map.of());
    }

    /** The same with this as its one Flink option. */
    public Setup with(String option, String value) {
        return new Setup(targetLag, defaultOutputs, schema, Map.of(option, value));
    }

    public static String input(Job job) {
        return job.tables().get(0).inputs().get(0).topic();
    }

    public static String history(Job job) {
        return job.name() + "." + job.tables().get(0).name() + ".history";
    }

    public static String current(Job job) {
        return job.name() + "." + job.tables().get(0).name() + ".current";
    }

    public static Optional<String> log(Job job) {
        return job.tables().get(0).outputs().stream()
                .filter(output -> output.style() == Output.Style.RETRACT)
                .map(Output::topic)
                .findFirst();
    }

    public static String accounts(String input) {
        return ACCOUNTS.formatted(
                input,
                AccountField.ALL.stream()
                        .map(field -> field.column() + ": '" + field.kind().type() + "'")
                        .collect(Collectors.joining(", ")));
    }

    public Path write(Rig rig, String name, String input, Workload workload) throws IOException {
        Map<String, String> options = new LinkedHashMap<>();
        options.put("parallelism.default", String.valueOf(PARALLELISM));
        options.put("restart-strategy.type", "none");
        options.put("metrics.reporter.bench.factory.class", SourceCounter.class.getName());
        if (workload == Workload.COLD) {
            options.put("taskmanager.memory.managed.size", COLD_MEMORY);
        }
        options.putAll(rig.options().flink());
        options.putAll(flink);
        String text = JOB_FILE.formatted(
                name,
                rig.broker().address(),
                SourceGate.class.getName(),
                options.entrySet().stream()
                        .map(option -> JsonText.quote(option.getKey()) + ": " + JsonText.quote(option.getValue()))
                        .collect(Collectors.joining(", ")),
                targetLag == null ? "" : "target_lag: " + targetLag.toSeconds() + "s",
                schema == Output.Schema.AVRO
                        ? "schema_registry: {url: '" + rig.registry().url() + "'}"
                        : "",
                workload.shape() == Shape.ACCOUNT ? accounts(input) : customers(name, input));
        return Files.writeString(rig.folder().resolve(name + ".yaml"), text);
    }

    private String customers(String name, String input) {
        return CUSTOMERS.formatted(
                input,
                // Avro cannot leave a field out, so a partial row has nulls in their place.
                schema == null ? "" : ", nulls: ignore",
                schema == null ? "" : "columns: {" + Attribute.each(column -> column + ": string") + "}",
                defaultOutputs ? "" : UPSERTS.formatted(name, schema == null ? Output.Schema.NONE : schema));
    }
}
