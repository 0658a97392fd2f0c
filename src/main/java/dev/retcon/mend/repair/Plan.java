package dev.retcon.mend.repair;

import dev.retcon.config.Job;
import dev.retcon.config.Output;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Refusal;
import dev.retcon.kafka.client.TopicHistory;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Which topic tells what each of a table's outputs holds. An upsert topic tells for itself. A retract log loses its old
 * records, so the upsert topic that was written along with it tells; only failing that is the log itself replayed.
 *
 * @param witnesses by output
 * @param inStep the outputs that have been written together, and stay so if a repair crashes
 */
record Plan(Table table, Map<Output, Output> witnesses, List<String> inStep) implements Serializable {

    static Plan of(Job job, Table table, List<String> inStep) {
        Map<Output, Output> witnesses = new LinkedHashMap<>();
        for (Output output : table.outputs()) {
            witnesses.put(output, output.style() == Output.Style.UPSERT ? output : witness(job, table, inStep, output));
        }
        return new Plan(table, witnesses, inStep);
    }

    /** The topics that are read and compared. */
    List<Output> compared() {
        return witnesses.values().stream().distinct().toList();
    }

    /** The outputs that a difference in this topic is written to. */
    List<Output> following(String topic) {
        return witnesses.entrySet().stream()
                .filter(entry -> entry.getValue().topic().equals(topic))
                .map(Map.Entry::getKey)
                .toList();
    }

    private static Output witness(Job job, Table table, List<String> inStep, Output log) {
        for (Output other : table.outputs()) {
            if (other.style() == Output.Style.UPSERT
                    && other.rows() == log.rows()
                    && other.schema() == log.schema()
                    && inStep.contains(other.topic())
                    && inStep.contains(log.topic())) {
                return other;
            }
        }
        if (TopicHistory.hasLostRecords(job.kafka(), log.topic())) {
            throw new Refusal("The retract log " + log.topic() + " cannot be corrected: its oldest records have"
                    + " expired, and no upsert output with the same rows and schema was written along with it."
                    + " Name a new topic for this output, and the repair will fill it.");
        }
        return log;
    }
}
