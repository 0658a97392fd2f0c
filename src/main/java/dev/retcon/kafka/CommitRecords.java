package dev.retcon.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.output.OutputRecord;
import dev.retcon.state.Documents;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The records of the commits topic. Keys are text and values are JSON; both are a stored format.
 *
 * <pre>
 * mark/WRITER/SLOT                     a Mark
 * read/TABLE/TOPIC/ORDINAL/PARTITION   a Progress
 * parked/TABLE/TOPIC/ORDINAL           a ParkedInput
 * outputs/TABLE                        an InStep
 * run/WRITER                           a RunCounts
 * repair                               a RepairNote
 * </pre>
 *
 * A writer is one attempt of one subtask, by a random name.
 */
public final class CommitRecords {
    public static final String REPAIR = "repair";

    static final String MARK = "mark/";
    static final String READ = "read/";
    static final String PARKED = "parked/";
    static final String RUN = "run/";

    private CommitRecords() {}

    public static String markKey(String writer, int slot) {
        return MARK + writer + "/" + slot;
    }

    public static String progressKey(Table table, Input input, int partition) {
        return progressPrefix(table.name(), input.topic(), input.ordinal()) + partition;
    }

    static String progressPrefix(String table, String topic, int ordinal) {
        return READ + table + "/" + topic + "/" + ordinal + "/";
    }

    public static String parkedKey(String table, String topic, int ordinal) {
        return PARKED + table + "/" + topic + "/" + ordinal;
    }

    public static String inStepKey(String table) {
        return "outputs/" + table;
    }

    public static String countsKey(String writer) {
        return RUN + writer;
    }

    /** Without a document, a tombstone. */
    public static OutputRecord of(Job job, String key, @Nullable Object document) {
        byte[] value = document == null ? null : Documents.write(document);
        return new OutputRecord(job.commitsTopic(), null, key.getBytes(UTF_8), value, Map.of());
    }
}
