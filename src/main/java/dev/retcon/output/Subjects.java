package dev.retcon.output;

import dev.retcon.config.ColumnType;
import dev.retcon.config.Job;
import dev.retcon.config.Output;
import dev.retcon.config.OwnColumn;
import dev.retcon.config.Table;
import dev.retcon.output.avro.AvroColumn;
import dev.retcon.registry.SchemaId;
import dev.retcon.registry.SchemaRegistry;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** The schemas of an Avro output, and their subjects in the registry: {@code TOPIC-key} and {@code TOPIC-value}. */
public final class Subjects {
    private final Table table;
    private final Output output;
    private final SchemaRegistry registry;

    Subjects(Table table, Output output) {
        this.table = table;
        this.output = output;
        this.registry = new SchemaRegistry(Objects.requireNonNull(table.registry()));
    }

    /** Checks the job's registry, if it has one, and registers the schemas that it lacks. */
    public static void prepare(Job job) {
        if (job.registry() != null) {
            new SchemaRegistry(job.registry()).greet();
        }
        for (Subjects subjects : of(job)) {
            subjects.schemas().forEach(subjects.registry::register);
        }
    }

    /** Refuses what {@link #prepare} would, and changes nothing. It tells of each subject whether it has its schema. */
    public static Map<String, Boolean> rehearse(Job job) {
        if (job.registry() != null) {
            new SchemaRegistry(job.registry()).greet();
        }
        Map<String, Boolean> registered = new LinkedHashMap<>();
        for (Subjects subjects : of(job)) {
            subjects.schemas().forEach((subject, schema) -> {
                boolean known = subjects.registry.find(subject, schema) != null;
                if (!known) {
                    subjects.registry.rehearse(subject, schema);
                }
                registered.put(subject, known);
            });
        }
        return registered;
    }

    /** The id that starts each Kafka key of an Avro upsert output. It is 0 for any other, and until there is one. */
    public static int keyId(Table table, Output output) {
        if (output.schema() != Output.Schema.AVRO || output.style() != Output.Style.UPSERT) {
            return 0;
        }
        Subjects subjects = new Subjects(table, output);
        SchemaId.Numbered id =
                subjects.registry.find(subjects.keySubject(), subjects.schema(subjects.keyColumns(), "Key"));
        return id == null ? 0 : id.number();
    }

    private static List<Subjects> of(Job job) {
        return job.tables().stream()
                .flatMap(table -> table.outputs().stream()
                        .filter(output -> output.schema() == Output.Schema.AVRO)
                        .map(output -> new Subjects(table, output)))
                .toList();
    }

    SchemaRegistry registry() {
        return registry;
    }

    SchemaId.Numbered registerKey() {
        return registry.register(keySubject(), schema(keyColumns(), "Key"));
    }

    SchemaId.Numbered registerValue() {
        return registry.register(valueSubject(), schema(valueColumns(), "Value"));
    }

    /** All but those that every record has can be null, so a new column is compatible in both directions. */
    List<AvroColumn> valueColumns() {
        List<String> required = keyNames();
        return OutputColumns.of(table, output.rows(), output.style()).entrySet().stream()
                .map(column -> new AvroColumn(
                        column.getKey(),
                        column.getValue(),
                        !required.contains(column.getKey()) && !OwnColumn.LOG.contains(column.getKey())))
                .toList();
    }

    List<AvroColumn> required(List<String> names) {
        Map<String, ColumnType> types = OutputColumns.of(table, output.rows(), output.style());
        return names.stream()
                .map(name -> new AvroColumn(name, Objects.requireNonNull(types.get(name)), false))
                .toList();
    }

    String namespace() {
        return "retcon." + table.name().replaceAll("\\W", "_").replaceFirst("^\\d", "_$0");
    }

    String schema(List<AvroColumn> columns, String name) {
        return "{\"type\":\"record\",\"name\":\"" + name + "\",\"namespace\":\"" + namespace() + "\",\"fields\":["
                + columns.stream().map(AvroColumn::schema).collect(Collectors.joining(",")) + "]}";
    }

    private Map<String, String> schemas() {
        Map<String, String> schemas = new LinkedHashMap<>();
        schemas.put(keySubject(), schema(keyColumns(), "Key"));
        schemas.put(valueSubject(), schema(valueColumns(), "Value"));
        return schemas;
    }

    private List<AvroColumn> keyColumns() {
        return required(keyNames());
    }

    private List<String> keyNames() {
        return output.style() == Output.Style.UPSERT ? table.identity(output.rows()) : table.key();
    }

    private String keySubject() {
        return output.topic() + "-key";
    }

    private String valueSubject() {
        return output.topic() + "-value";
    }
}
