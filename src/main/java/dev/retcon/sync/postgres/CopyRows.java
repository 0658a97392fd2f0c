package dev.retcon.sync.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.ColumnType;
import dev.retcon.config.ColumnType.Kind;
import dev.retcon.engine.model.Literal;
import dev.retcon.output.Cells;
import dev.retcon.sync.Stage;
import dev.retcon.sync.SyncMessages;
import dev.retcon.sync.TypedValues;
import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.lang3.function.Failable;

/** Writes the rows of a {@link SqlStage}, in the text format of COPY. */
final class CopyRows implements Stage {
    /** An entry of an index has room for 2,704. */
    private static final int KEY_BYTES = 2_500;

    private static final byte[] NULL = "\\N".getBytes(UTF_8);
    private static final Pattern JSON_ESCAPE = Pattern.compile("\\\\(?:u0000|.)");

    private final SqlTable table;
    private final OutputStream out;
    private final Set<String> fields;
    private final int keyColumnBytes;
    private final Set<String> warnings = new LinkedHashSet<>();
    private long records;

    private boolean sawExtraColumns;

    CopyRows(SqlTable table, OutputStream out) {
        this.table = table;
        this.out = out;
        fields = table.columns().stream().map(SqlColumn::field).collect(Collectors.toSet());
        keyColumnBytes = KEY_BYTES / table.key().size();
    }

    @Override
    public void add(Stage.Effect effect, Cells row) {
        Failable.run(() -> write(effect, row));
    }

    @Override
    public void close() {
        Failable.run(out::close);
    }

    private void write(Stage.Effect effect, Cells row) throws IOException {
        out.write((records++ + "\t" + effect).getBytes(UTF_8));
        int known = 0;
        for (SqlColumn column : table.columns()) {
            Literal value = row.values().get(column.field());
            known += value == null ? 0 : 1;
            out.write('\t');
            if (value == null || value.equals(Cells.NULL) || isOutdated(column, value)) {
                out.write(NULL);
            } else {
                sawExtraColumns |= column.isRare();
                write(column, value);
            }
        }
        out.write('\t');
        out.write(known == row.values().size() ? NULL : undeclared(row));
        out.write('\n');
    }

    /** Whether any row was too large, or had a column that the table lacks. */
    boolean sawExtraColumns() {
        return sawExtraColumns;
    }

    /** They name columns, and never values. */
    Set<String> warnings() {
        return warnings;
    }

    /** A log keeps the values from before a column was retyped, and no rebuild mends those. */
    private boolean isOutdated(SqlColumn column, Literal value) {
        boolean outdated =
                table.wanted().isAudit() && TypedValues.read(new ColumnType(column.kind(), null), value) == null;
        if (outdated) {
            warnings.add(SyncMessages.leftNull(table.toString(), column.name()));
        }
        return outdated;
    }

    private byte[] undeclared(Cells row) {
        sawExtraColumns = true;
        return row.values().keySet().stream()
                .filter(field -> !fields.contains(field) && !row.isNull(field))
                .findFirst()
                .map(field -> escaped(SqlText.name(field)))
                .orElse(NULL);
    }

    private void write(SqlColumn column, Literal value) throws IOException {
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
