package dev.retcon.sync;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.ColumnType.Kind;
import dev.retcon.engine.model.Literal;
import dev.retcon.output.Cells;
import dev.retcon.output.RowCodec;
import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Writes the records of an upsert topic as the rows of a {@link Stage}, in the text format of COPY. */
final class CopyRows {
    /** An entry of an index has room for 2,704. */
    private static final int KEY_BYTES = 2_500;

    private static final byte[] NULL = "\\N".getBytes(UTF_8);
    private static final Pattern JSON_ESCAPE = Pattern.compile("\\\\(?:u0000|.)");

    private final SqlTable table;
    private final RowCodec codec;
    private final List<SqlColumn> identity;
    private final Set<String> fields;
    private final int keyColumnBytes;
    private final Set<String> warnings = new LinkedHashSet<>();
    private long records;
    private long newest;
    private boolean sawExtraColumns;

    CopyRows(SqlTable table) {
        this.table = table;
        codec = RowCodec.of(table.table(), table.source());
        identity = table.identity();
        fields = table.columns().stream().map(SqlColumn::field).collect(Collectors.toSet());
        keyColumnBytes = KEY_BYTES / table.key().size();
    }

    void write(ConsumerRecord<byte[], byte[]> record, OutputStream out) throws IOException {
        newest = Math.max(newest, record.timestamp());
        byte[] bytes = record.value() == null ? record.key() : record.value();
        Cells row = bytes == null ? null : codec.read(bytes);
        if (row == null || !isIdentified(row)) {
            warnings.add(record.topic() + " has records that are no rows of "
                    + table.table().name() + ". They are left out.");
            return;
        }
        out.write((records++ + (record.value() == null ? "\tt" : "\tf")).getBytes(UTF_8));
        int known = 0;
        for (SqlColumn column : table.columns()) {
            Literal value = row.values().get(column.field());
            known += value == null ? 0 : 1;
            out.write('\t');
            if (value == null || value.equals(Cells.NULL)) {
                out.write(NULL);
            } else {
                sawExtraColumns |= column.isRare();
                write(column, value, out);
            }
        }
        out.write('\t');
        out.write(known == row.values().size() ? NULL : undeclared(row));
        out.write('\n');
    }

    long records() {
        return records;
    }

    /** The latest Kafka timestamp so far. */
    long newest() {
        return newest;
    }

    /** Whether any row was too large, or had a column that the table lacks. */
    boolean sawExtraColumns() {
        return sawExtraColumns;
    }

    /** They name columns, and never values. */
    Set<String> warnings() {
        return warnings;
    }

    private boolean isIdentified(Cells row) {
        for (SqlColumn column : identity) {
            Literal value = row.get(column.field());
            boolean fits =
                    switch (column.kind()) {
                        case LONG, DECIMAL -> value.isNumber();
                        case BOOLEAN -> value.toString().matches("true|false");
                        default -> value.isText();
                    };
            if (!fits) {
                return false;
            }
        }
        return true;
    }

    private byte[] undeclared(Cells row) {
        sawExtraColumns = true;
        return row.values().keySet().stream()
                .filter(field -> !fields.contains(field) && !row.isNull(field))
                .findFirst()
                .map(field -> escaped(SqlText.name(field)))
                .orElse(NULL);
    }

    private void write(SqlColumn column, Literal value, OutputStream out) throws IOException {
        byte[] json = value.json();
        boolean limited = column.identifies() && column.kind() == Kind.STRING;
        if (isPlain(json) && !(limited && json.length > keyColumnBytes)) {
            int quote = value.isText() && column.kind() != Kind.JSON ? 1 : 0;
            out.write(json, quote, json.length - 2 * quote);
            return;
        }
        String text = column.kind() == Kind.JSON ? value.toString() : value.text();
        String held = limited ? SqlText.within(text, keyColumnBytes) : withoutNul(text, column.kind());
        if (!held.equals(text)) {
            warnings.add(table + " cannot hold some values of " + column.name() + " as they are. "
                    + (limited
                            ? "A key with a NUL, or past " + keyColumnBytes + " bytes, is cut and ends in a hash."
                            : "Each NUL is written as U+FFFD."));
        }
        out.write(escaped(held));
    }

    /** JSON without escapes is also COPY's text. */
    private static boolean isPlain(byte[] json) {
        for (byte each : json) {
            if (each == '\\' || (each >= 0 && each < ' ')) {
                return false;
            }
        }
        return true;
    }

    private static String withoutNul(String text, Kind kind) {
        if (kind != Kind.JSON) {
            return text.replace('\0', SqlText.INSTEAD_OF_NUL);
        }
        return JSON_ESCAPE
                .matcher(text)
                .replaceAll(escape -> escape.group().length() > 2 ? String.valueOf(SqlText.INSTEAD_OF_NUL) : "$0");
    }

    private static byte[] escaped(String text) {
        return text.replace("\\", "\\\\")
                .replace("\n", "\\n")
                .replace("\r", "\\r")
                .replace("\t", "\\t")
                .getBytes(UTF_8);
    }
}
