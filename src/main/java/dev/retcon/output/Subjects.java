package dev.retcon.output;

import dev.retcon.config.ColumnType;
import dev.retcon.config.Job;
import dev.retcon.config.Output;
import dev.retcon.config.OwnColumn;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Refusal;
import dev.retcon.input.registry.SchemaId;
import dev.retcon.input.registry.SchemaRegistry;
import dev.retcon.output.avro.AvroColumn;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The schemas of an Avro output, and their subjects in the registry: {@code TOPIC-key} and {@code TOPIC-value}. */
public final class Subjects {
    private final Table table;
    private final Output output;
    private final SchemaRegistry registry;

    /** A subject, and the schema that it needs. */
    record Subject(SchemaRegistry registry, String name, String schema) {
        SchemaId.@Nullable Numbered find() {
            return registry.find(name, schema);
        }

        SchemaId.Numbered register() {
            return registry.register(name, schema);
        }
    }

    Subjects(Table table, Output output) {
        this.table = table;
        this.output = output;
        this.registry = new SchemaRegistry(Objects.requireNonNull(table.registry()));
    }

    /** Checks the job's registry, if it has one, and registers the schemas that it lacks. */
    public static void prepare(Job job) {
        reach(job).forEach(Subject::register);
    }

    /**
     * Refuses what {@link #prepare} would refuse, but registers nothing.
     *
     * @return for each subject, whether its schema is registered already
     */
    public static Map<String, Boolean> rehearse(Job job) {
        Map<String, Boolean> registered = new LinkedHashMap<>();
        for (Subject subject : reach(job)) {
            boolean known = subject.find() != null;
            if (!known) {
                subject.registry().rehearse(subject.name(), subject.schema());
            }
            registered.put(subject.name(), known);
        }
        return registered;
    }

    /** The schema id in the Kafka keys of an Avro upsert output; 0 for other outputs, or if none is registered yet. */
    public static int keyId(Table table, Output output) {
        boolean matters = output.schema() == Output.Schema.AVRO && output.style() == Output.Style.UPSERT;
        SchemaId.Numbered id = matters ? new Subjects(table, output).key().find() : null;
        return id == null ? 0 : id.number();
    }

    /** Checks that the job's registry answers, and lists the subjects of all its Avro outputs. */
    private static List<Subject> reach(Job job) {
        if (job.registry() != null) {
            new SchemaRegistry(job.registry()).greet();
        }
        return job.tables().stream()
                .flatMap(table -> table.outputs().stream()
                        .filter(output -> output.schema() == Output.Schema.AVRO)
                        .map(output -> new Subjects(table, output)))
                .flatMap(subjects -> Stream.of(subjects.key(), subjects.value()))
                .toList();
    }

    /** The schema of a key or a value. An output is registered in the url's own context, so either subject finds both. */
    SchemaRegistry.@Nullable Registered fetch(SchemaId id) {
        return registry.fetch(id, output.topic() + "-value");
    }

    Subject key() {
        return new Subject(registry, output.topic() + "-key", schema(required(keyNames(output.style())), "Key"));
    }

    Subject value() {
        return new Subject(registry, output.topic() + "-value", schema(valueColumns(output.style()), "Value"));
    }

    /**
     * Only the key's and the log's columns are required. The others are nullable, so adding one is fully compatible.
     */
    List<AvroColumn> valueColumns(Output.Style style) {
        List<String> required = keyNames(style);
        return OutputColumns.of(table, output.rows(), style).entrySet().stream()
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

    Refusal unknown(SchemaId id) {
        return new Refusal(
                "A record of " + output.topic() + " has the schema id " + id + ", under which the registry has no"
                        + " schema of the table " + table.name()
                        + ". Check that the url under schema_registry names the registry"
                        + " that the job wrote with. If that one is lost, or another program wrote the record, name a new topic"
                        + " for the output, which the next start fills.");
    }

    String namespace() {
        return "retcon." + table.name().replaceAll("\\W", "_").replaceFirst("^\\d", "_$0");
    }

    String schema(List<AvroColumn> columns, String name) {
        return "{\"type\":\"record\",\"name\":\"" + name + "\",\"namespace\":\"" + namespace() + "\",\"fields\":["
                + columns.stream().map(AvroColumn::schema).collect(Collectors.joining(",")) + "]}";
    }

    private List<String> keyNames(Output.Style style) {
        return style == Output.Style.UPSERT ? table.identity(output.rows()) : table.key();
    }
}
