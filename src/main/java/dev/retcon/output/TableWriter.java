package dev.retcon.output;

import dev.retcon.config.Output;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Row;
import dev.retcon.engine.model.Version;
import dev.retcon.engine.timeline.report.Cause;
import dev.retcon.engine.timeline.report.Corrections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns the corrections of a table into the records of all its outputs. For one thread. */
public final class TableWriter {
    /**
     * What a record can need beyond its row: the longest key twice, a {@code _source} that is all escapes, the columns
     * of a retract log, and Kafka's own framing.
     */
    private static final int RECORD_ALLOWANCE = 16 * 1024;

    private final Table table;

    private final List<OutputGroup> history;
    private final List<OutputGroup> current;

    /** For each earlier edition by its number, the writer that replaces its rows with those of this edition. */
    private final Map<Integer, TableWriter> edits = new HashMap<>();

    /** For each earlier edition by its number, the writer for keys that have not been edited yet. */
    private final Map<Integer, TableWriter> earlierWriters = new HashMap<>();

    public TableWriter(Table table, Revisions revisions) {
        this(table, Map.of(), revisions);
    }

    /** @param editions the earlier settings of the table that some keys may still have, by their numbers */
    public TableWriter(Table table, Map<Integer, Table> editions, Revisions revisions) {
        this(table, (Table) null, revisions);
        editions.forEach((number, earlier) -> {
            edits.put(number, new TableWriter(table, earlier, revisions));
            earlierWriters.put(number, new TableWriter(earlier, revisions));
        });
    }

    private TableWriter(Table table, @Nullable Table earlier, Revisions revisions) {
        this.table = table;
        RowCodecs codecs = new RowCodecs(table);
        history = groupsOf(Output.Rows.HISTORY, earlier, codecs, revisions);
        current = groupsOf(Output.Rows.CURRENT, earlier, codecs, revisions);
    }

    /** The size of record that an output's topic, and the producer, must take. */
    public static long largestRecord(Table table, Output output) {
        return (long) table.maxRowBytes()
                + RECORD_ALLOWANCE
                + RowCodec.of(table, output).overhead();
    }

    /** @param tooLarge is told when a row has grown past {@code max_row_bytes}, and is written without its values */
    public Corrections forKey(Key key, Consumer<OutputRecord> out, Consumer<String> tooLarge) {
        return new KeyWriter(key, out, tooLarge);
    }

    private List<OutputGroup> groupsOf(
            Output.Rows rows, @Nullable Table earlier, RowCodecs codecs, Revisions revisions) {
        return table.outputs().stream()
                .filter(output -> output.rows() == rows)
                .collect(Collectors.groupingBy(
                        output -> encoding(output)
                                + (earlier != null && earlier.outputs().contains(output)),
                        TreeMap::new,
                        Collectors.toList()))
                .values()
                .stream()
                .map(members -> new OutputGroup(table, earlier, members, codecs, revisions))
                .toList();
    }

    /**
     * Equal for outputs that can share encoded rows. Avro outputs cannot, since each topic's rows start with its own
     * id.
     */
    private static String encoding(Output output) {
        return output.schema().name() + (output.schema() == Output.Schema.AVRO ? output.topic() : "");
    }

    private final class KeyWriter implements Corrections {
        private final Key key;

        private final Consumer<OutputRecord> out;
        private final Consumer<String> tooLarge;

        KeyWriter(Key key, Consumer<OutputRecord> out, Consumer<String> tooLarge) {
            this.key = key;
            this.out = out;
            this.tooLarge = tooLarge;
        }

        @Override
        public void history(@Nullable Version before, @Nullable Version after, Cause cause) {
            boolean grewTooLarge = false;
            for (OutputGroup group : history) {
                grewTooLarge |= group.history(key, before, after, cause, out);
            }
            if (grewTooLarge) {
                long from = Objects.requireNonNull(after).from();
                reportTooLarge("The version from " + TimeText.of(table.timeType(), from), after.row());
            }
        }

        @Override
        public void current(@Nullable Row before, @Nullable Row after, Cause cause) {
            boolean grewTooLarge = false;
            for (OutputGroup group : current) {
                grewTooLarge |= group.current(key, before, after, cause, out);
            }
            // A history output has reported it already, since the open version holds the same values and more.
            if (grewTooLarge && history.isEmpty()) {
                reportTooLarge("The current row", Objects.requireNonNull(after));
            }
        }

        @Override
        public void forgot(long time, Cause cause) {
            history.forEach(group -> group.forgot(key, time, cause, out));
            current.forEach(group -> group.forgot(key, time, cause, out));
        }

        @Override
        public Corrections since(int edition) {
            return Objects.requireNonNull(edits.get(edition)).forKey(key, out, tooLarge);
        }

        @Override
        public Corrections under(int edition) {
            return Objects.requireNonNull(earlierWriters.get(edition)).forKey(key, out, tooLarge);
        }

        private void reportTooLarge(String which, Row row) {
            if (row.isOverfull()) {
                tooLarge.accept(which + " of the key " + key.json() + " has more than " + Row.MAX_FIELDS
                        + " fields. It is written with _too_large and without its values, until a full row or a delete."
                        + " Undo the records that bring ever new names, or exclude their object and rebuild.");
                return;
            }
            tooLarge.accept(
                    which + " of the key " + key.json() + " is larger than max_row_bytes (" + table.maxRowBytes()
                            + ")" + longestColumn(row) + ". It is written with _too_large and without its values."
                            + " Raise max_row_bytes and start the job again to bring them back.");
        }
    }

    private static String longestColumn(Row row) {
        String remark = "";
        int longest = 0;
        for (int i = 0; i < row.size(); i++) {
            int length = row.value(i).toString().length();
            if (length > longest) {
                longest = length;
                remark = "; its longest column is " + row.name(i) + ", with " + length + " characters";
            }
        }
        return remark;
    }
}
