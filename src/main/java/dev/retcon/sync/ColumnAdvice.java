package dev.retcon.sync;

import dev.retcon.config.ColumnType;
import dev.retcon.config.ColumnType.Kind;
import dev.retcon.config.KafkaSettings;
import dev.retcon.config.Output;
import dev.retcon.config.OwnColumn;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.Refusal;
import dev.retcon.engine.text.JsonText;
import dev.retcon.kafka.client.Clients;
import dev.retcon.kafka.client.TopicReader;
import dev.retcon.output.Cells;
import dev.retcon.output.RowCodec;
import dev.retcon.read.Validity;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.KafkaConsumer;

/** The {@code columns} that a table without any could declare, by the first of its rows. */
final class ColumnAdvice {
    private static final int SAMPLE = 10_000;
    private static final int MOST_COLUMNS = 1_600;

    private final Table table;
    private final Validity validity;
    private final Map<String, Set<Kind>> kinds = new LinkedHashMap<>();
    private int records;

    ColumnAdvice(Table table) {
        this.table = table;
        validity = new Validity(table);
        table.key().forEach(column -> kinds.put(column, EnumSet.noneOf(Kind.class)));
    }

    /** @param kafka with a broker that can be reached */
    void sample(KafkaSettings kafka) {
        Output output = table.outputs().get(0);
        RowCodec codec = RowCodec.of(table, output);
        try (KafkaConsumer<byte[], byte[]> consumer = Clients.consumer(kafka)) {
            TopicReader.scan(consumer, Map.of(), TopicReader.stableEnds(kafka, output.topic()), record -> {
                Cells row = record.value() == null ? null : codec.read(record.value());
                if (row != null) {
                    row.values().forEach(this::note);
                }
                return ++records < SAMPLE;
            });
        }
    }

    Refusal refusal() {
        String need = "`sync` needs the table " + table.name() + " to declare its columns, so that each has a type. ";
        if (records == 0) {
            return new Refusal(need + "List them in the job file, as in columns: {"
                    + entry(table.key().get(0)) + ", email: string, seats: long}.");
        }
        return new Refusal(need + "Its rows suggest these:\n    columns:\n"
                + kinds.keySet().stream()
                        .map(column -> "      " + entry(column) + "\n")
                        .collect(Collectors.joining())
                + "Put them in the job file, and run `retcon rebuild JOB --write`.");
    }

    private void note(String column, Literal value) {
        boolean isValue = validity.isValue(column) && !column.equals(OwnColumn.TOO_LARGE);
        if (isValue && !value.equals(Cells.NULL) && (kinds.size() < MOST_COLUMNS || kinds.containsKey(column))) {
            kinds.computeIfAbsent(column, any -> EnumSet.noneOf(Kind.class)).add(kindOf(value));
        }
    }

    private String entry(String column) {
        Set<Kind> seen = kinds.getOrDefault(column, Set.of());
        Kind kind = seen.contains(Kind.JSON) ? Kind.JSON : Kind.STRING;
        if (seen.size() == 1) {
            kind = seen.iterator().next();
        } else if (seen.equals(Set.of(Kind.LONG, Kind.DECIMAL))) {
            kind = Kind.DECIMAL;
        }
        return (column.matches("[A-Za-z_]\\w*") ? column : JsonText.quote(column)) + ": " + new ColumnType(kind, null);
    }

    /** A CSV file gives only text, so text counts as what it spells. A number with a leading zero or plus is a code. */
    private static Kind kindOf(Literal value) {
        String text = value.text();
        if (text.matches("0|-?[1-9]\\d{0,17}")) {
            return Kind.LONG;
        } else if (value.isNumber() || text.matches("-?(0|[1-9]\\d*)\\.\\d+")) {
            return Kind.DECIMAL;
        } else if (text.matches("true|false")) {
            return Kind.BOOLEAN;
        } else if (text.matches("\\d{4}-\\d\\d-\\d\\d")) {
            return Kind.DATE;
        } else if (text.matches("\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:\\d\\d[\\d:.+Z-]*")) {
            return Kind.TIMESTAMP;
        }
        return value.isText() ? Kind.STRING : Kind.JSON;
    }
}
