package dev.retcon.config;

import dev.retcon.engine.rules.Rules;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A checked job file, with every default filled in.
 *
 * @param targetLagGiven false where the job file leaves the lag to the default, and so to a cluster's own interval
 * @param stateDir an absolute path
 * @param stateOwner the job file's absolute path where {@code stateDir} is the default, which no two files may share
 */
public record Job(
        String name,
        KafkaSettings kafka,
        Map<String, String> flink,
        Duration targetLag,
        boolean targetLagGiven,
        String stateDir,
        @Nullable String stateOwner,
        String groupId,
        String transactionalIdPrefix,
        String rejectedTopic,
        String commitsTopic,
        String ordersTopic,
        boolean acceptInputLoss,
        List<Table> tables)
        implements Serializable {
    public Table table(String tableName) {
        for (Table table : tables) {
            if (table.name().equals(tableName)) {
                return table;
            }
        }
        throw new IllegalArgumentException("The job has no table " + tableName);
    }

    /** Null where the job file names none. */
    public @Nullable RegistrySettings registry() {
        return tables.get(0).registry();
    }

    /** The same job on another broker, such as the embedded one once its port is known. */
    public Job withKafka(KafkaSettings settings) {
        return with(settings, stateOwner, tables);
    }

    public Job withTables(UnaryOperator<Table> change) {
        return with(kafka, stateOwner, tables.stream().map(change).toList());
    }

    public Job withStateOwner(String jobFile) {
        return with(kafka, jobFile, tables);
    }

    private Job with(KafkaSettings settings, @Nullable String owner, List<Table> others) {
        return new Job(
                name,
                settings,
                flink,
                targetLag,
                targetLagGiven,
                stateDir,
                owner,
                groupId,
                transactionalIdPrefix,
                rejectedTopic,
                commitsTopic,
                ordersTopic,
                acceptInputLoss,
                others);
    }

    /** Only the name: Flink options and Kafka properties can hold secrets. */
    @Override
    public String toString() {
        return "Job " + name;
    }

    /** By table. */
    public Map<String, Rules> rules() {
        return tables.stream().collect(Collectors.toMap(Table::name, Table::rules));
    }
}
