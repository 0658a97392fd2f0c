package dev.retcon.sync.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.ColumnType;
import dev.retcon.config.ColumnType.Kind;
import dev.retcon.sync.Stage;
import dev.retcon.sync.StagedRow;
import dev.retcon.sync.SyncMessages;
import dev.retcon.sync.TypedValues;
import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.lang3.function.Failable;

/** Writes the rows of a {@link SqlStage}, in the text format of COPY. */
final class CopyRows implements Stage {
    /** An entry of an index has room for 2,704. */
    private static final int KEY_BYTES = 2_500;

    private static final byte[] NULL = "\\N".getBytes(UTF_8);
    private static final Pattern JSON_ESCAPE = Pattern.compile("\\\\(?:u0000|.)");

    private final SqlTable table;
    private final OutputStream out;

    private final int keyColumnBytes;
    private final Set<String> warnings = new LinkedHashSet<>();
    private long records;

    private boolean sawExtraColumns;

    CopyRows(SqlTable table, OutputStream out) {
        this.table = table;
        this.out = out;

        keyColumnBytes = KEY_BYTES / table.key().size();
    }

    @Override
    public void add(Stage.Effect effect, StagedRow row) {
        Failable.run(() -> write(effect, row));
    }

    @Override
    public void close() {
        Failable.run(out::close);
    }

    /** Whether any row was too large, or had a column that the table lacks. */
    boolean sawExtraColumns() {
        return sawExtraColumns;
    }

    /** They name columns, and never values. */
    Set<String> warnings() {
        return warnings;
    }

    private void write(Stage.Effect effect, StagedRow row) throws IOException {
        out.write((records++ + "\t" + effect).getBytes(UTF_8));
        for (int i = 0; i < table.columns().size(); i++) {
            SqlColumn column = table.columns().get(i);

            out.write('\t');
            if (row.isNull(i) || isOutdated(column, row, i)) {
                out.write(NULL);
            } else {
                sawExtraColumns |= column.isTooLarge();
                write(column, row, i);
            }
        }
        out.write('\t');
        sawExtraColumns |= row.undeclared() != null;
        out.write(row.undeclared() == null ? NULL : escaped(SqlText.name(row.undeclared())));
        out.write('\n');
    }

    /** A log keeps the values from before a column was retyped, and no rebuild mends those. */
    private boolean isOutdated(SqlColumn column, StagedRow row, int index) {
        boolean outdated =
                table.wanted().isAudit() && TypedValues.read(new ColumnType(column.kind(), null), row, index) == null;
        if (outdated) {
            warnings.add(SyncMessages.leftNull(table.toString(), column.name()));
        }
        return outdated;
    }

    private void write(SqlColumn column, StagedRow row, int index) throws IOException {
        int start = row.start(index);
        int length = row.end(index) - start;
        boolean limited = column.identifies() && column.kind() == Kind.STRING;
        if ((row.isPlain() || isPlain(row.json(), start, length)) && !(limited && length > keyColumnBytes)) {
            int quote = row.isText(index) && column.kind() != Kind.JSON ? 1 : 0;
            out.write(row.json(), start + quote, length - 2 * quote);
            return;
        }
        String text = column.kind() == Kind.JSON ? row.get(index).toString() : row.text(index);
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
    private static boolean isPlain(byte[] json, int start, int length) {
        for (int i = start; i < start + length; i++) {
            byte each = json[i];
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
