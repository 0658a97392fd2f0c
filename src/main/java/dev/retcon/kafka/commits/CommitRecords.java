package dev.retcon.kafka.commits;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.config.NameUse;
import dev.retcon.config.Table;
import dev.retcon.engine.model.InputId;
import dev.retcon.output.OutputRecord;
import dev.retcon.state.Documents;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The records of the commits topic. Keys are text and values are JSON; both are a stored format.
 *
 * <pre>
 * mark/WRITER/SLOT                     a Mark
 * read/TABLE/TOPIC/ORDINAL/PARTITION   a ReadOffset
 * parked/TABLE/TOPIC/ORDINAL           a ParkedInput
 * names/TABLE/seen/SETTING/NAME        a NameUse, once a record has had the name
 * names/TABLE/awaited/SETTING/NAME     a NameUse, from a reader that has not met it
 * columns/TABLE/WRITER                 a SentColumns
 * fields/TABLE/WRITER                  a SentFields
 * waiting/SUBTASK                      a WaitingChanges
 * header/TOPIC                         the warning about the last CSV file, as text
 * outputs/TABLE                        an OutputsInStep
 * since/TABLE/TOPIC/ORDINAL            a SettingsSince
 * extract/TABLE/TOPIC/ORDINAL/PARTITION/TIME   an OpenExtract
 * returned/TABLE/KEY                   a ReturnedKey
 * taken/TOPIC_ID/PARTITION/BLOCK       bits of TakenRejections
 * orders/SUBTASK                       an OrderProgress
 * erased/TIME/SUBTASK                  a Milestone, once a command's erase is carried out
 * compacted/TIME/SUBTASK               a Milestone, once the state's files are rid of removed values
 * debt/SUBTASK                         a CompactionDebt
 * settings/TABLE                       a RecordedTable, for commands that cannot see the state
 * run/WRITER                           a RunCounts
 * pulse                                a Pulse
 * repair                               a RepairNote
 * </pre>
 *
 * A writer is one attempt of one subtask, by a random name.
 */
public final class CommitRecords {
    public static final String REPAIR = "repair";
    public static final String RETURNED = "returned/";
    public static final String PULSE = "pulse";
    public static final String MARK = "mark/";
    public static final String READ = "read/";
    public static final String PARKED = "parked/";
    public static final String EXTRACT = "extract/";
    public static final String RUN = "run/";
    public static final String CARRIED_OUT = "erased/";
    public static final String COMPACTED = "compacted/";
    public static final String DEBT = "debt/";
    public static final String SINCE = "since/";

    private CommitRecords() {}

    public static String markKey(String writer, int slot) {
        return MARK + writer + "/" + slot;
    }

    public static String progressKey(Table table, Input input, int partition) {
        return progressPrefix(table.name(), input.id()) + partition;
    }

    public static String progressPrefix(String table, InputId input) {
        return READ + input.path(table) + "/";
    }

    public static String parkedKey(String table, InputId input) {
        return PARKED + input.path(table);
    }

    public static String nameKey(Table table, NameUse use) {
        return namesPrefix(table) + (use.seen() ? "seen/" : "awaited/") + use.setting() + "/" + use.name();
    }

    public static String namesPrefix(Table table) {
        return "names/" + table.name() + "/";
    }

    public static String columnsKey(Table table, String writer) {
        return "columns/" + table.name() + "/" + writer;
    }

    public static String fieldsKey(Table table, String writer) {
        return "fields/" + table.name() + "/" + writer;
    }

    public static String takenPrefix(String rejectedTopicId) {
        return "taken/" + rejectedTopicId + "/";
    }

    public static String waitingKey(int subtask) {
        return "waiting/" + subtask;
    }

    public static String headerKey(String topic) {
        return "header/" + topic;
    }

    public static String inStepKey(String table) {
        return "outputs/" + table;
    }

    public static String settingsKey(String table) {
        return "settings/" + table;
    }

    public static String sinceKey(Table table, Input input) {
        return SINCE + input.id().path(table.name());
    }

    public static String extractKey(Table table, Input input, int partition, String taken) {
        return EXTRACT + input.id().path(table.name()) + "/" + partition + "/" + taken;
    }

    public static String ordersKey(int subtask) {
        return "orders/" + subtask;
    }

    public static String countsKey(String writer) {
        return RUN + writer;
    }

    /** The record that stores a document under a key. A null document deletes the key. */
    public static OutputRecord of(Job job, String key, @Nullable Object document) {
        byte[] value = document == null ? null : Documents.write(document);
        return new OutputRecord(job.commitsTopic(), null, key.getBytes(UTF_8), value, Map.of());
    }
}
