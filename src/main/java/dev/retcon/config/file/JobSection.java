package dev.retcon.config.file;

import static java.util.Objects.requireNonNullElse;

import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.config.KafkaSettings;
import dev.retcon.config.RegistrySettings;
import dev.retcon.config.Table;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the top level of a job file. */
final class JobSection {
    private static final Duration DEFAULT_LAG = Duration.ofSeconds(10);

    /** Each has its own tasks, threads and connections in every subtask. */
    private static final int MOST_INPUTS = 200;

    private JobSection() {}

    static Job read(Setting root, Path folder, @Nullable Path file) {
        Section job = new Section(root, Section.Kind.JOB);
        Setting nameSetting = job.require("name", "it names the job and its topics");
        String name = TopicNames.checked(nameSetting.text(), nameSetting);
        TopicNames topics = new TopicNames();
        KafkaSettings kafka = PassedOptions.kafka(job.get("kafka"));
        RegistrySettings registry = PassedOptions.registry(job.get("schema_registry"), kafka);
        return new Job(
                name,
                kafka,
                PassedOptions.flink(job.get("flink")),
                requireNonNullElse(
                        job.get("target_lag").as("a duration from 1s up, such as 10s or 5m", JobSection::lag),
                        DEFAULT_LAG),
                job.get("target_lag").isGiven(),
                requireNonNullElse(
                        job.get("state_dir").as("a folder", text -> resolve(folder, text)),
                        requireNonNullElse(resolve(folder, ".retcon/" + name), "")),
                file == null || job.get("state_dir").isGiven()
                        ? null
                        : file.toAbsolutePath().toString(),
                requireNonNullElse(job.get("group_id").text(), name),
                requireNonNullElse(job.get("transactional_id_prefix").text(), name),
                topics.written(job.get("rejected"), name + ".rejected", "the rejected topic"),
                topics.written(job.get("commits"), name + ".commits", "the commits topic"),
                // Not NAME.orders, which many a shop has already.
                topics.written(job.get("orders"), name + ".retcon-orders", "the orders topic"),
                job.get("accept_input_loss").isTrue(),
                tables(job.require("tables", "one or more tables, by name"), name, topics, kafka, registry));
    }

    private static List<Table> tables(
            Setting setting,
            String jobName,
            TopicNames topics,
            KafkaSettings kafka,
            @Nullable RegistrySettings registry) {
        List<Table> tables = new ArrayList<>();
        setting.entries("tables by name, without dashes in front").forEach((name, section) -> {
            Table table =
                    new TableSection(TopicNames.checked(name, section), section, topics, registry).read(jobName, kafka);
            if (registry != null) {
                requireMeaningOfNulls(table, section);
            }
            tables.add(table);
        });
        if (setting.isMap() && tables.isEmpty()) {
            setting.fault("needs at least one table.");
        }
        int inputs = tables.stream().mapToInt(table -> table.inputs().size()).sum();
        if (inputs > MOST_INPUTS) {
            setting.fault("has " + inputs + " inputs in all, and a job takes at most " + MOST_INPUTS
                    + ". Split the tables among several job files.");
        }
        return List.copyOf(tables);
    }

    /** With a registry, any input may get Avro at any time. */
    private static void requireMeaningOfNulls(Table table, Setting section) {
        for (int i = 0; i < table.inputs().size(); i++) {
            if (table.inputs().get(i).leavesAvroNullsOpen()) {
                Setting input = new Section(section, Section.Kind.TABLE)
                        .get("inputs")
                        .items()
                        .get(i);
                input.fault(
                        "needs rows or nulls in a job with a schema_registry, because Avro sends null for a field that it"
                                + " would leave out. " + Input.AVRO_NULLS_ADVICE);
            }
        }
    }

    private static @Nullable Duration lag(String text) {
        Duration lag = Values.duration(text);
        return lag == null || lag.toSeconds() < 1 ? null : lag;
    }

    private static @Nullable String resolve(Path folder, String text) {
        String path = text.startsWith("~/") ? System.getProperty("user.home") + text.substring(1) : text;
        try {
            return text.isBlank()
                    ? null
                    : folder.resolve(path).toAbsolutePath().normalize().toString();
        } catch (InvalidPathException e) {
            return null;
        }
    }
}
