package dev.retcon.sync;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.engine.model.Literal;
import dev.retcon.engine.text.ByteBuilder;
import dev.retcon.output.Cells;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A row on its way into a {@link Stage}. Its values are parts of one array, so a record in plain JSON need not be copied. A
 * column is known by its index in {@link SyncTable#columns}.
 *
 * @param bounds for each column, where its JSON starts and where it ends. Both are equal if it is null or absent
 * @param isPlain whether each text is known to be valid UTF-8 without an escape
 * @param undeclared a column in which the row has a value, and which the job file does not declare
 */
public record StagedRow(
        byte[] json,
        int[] bounds,
        boolean isPlain,
        @Nullable String undeclared) {

    /** @param columns the table's, in their order */
    public static StagedRow of(Cells row, Set<String> columns) {
        ByteBuilder json = new ByteBuilder(16 * columns.size());
        int[] bounds = new int[2 * columns.size()];
        int next = 0;
        int declared = 0;
        for (String column : columns) {
            Literal value = row.values().get(column);
            declared += value == null ? 0 : 1;
            bounds[next++] = json.length();
            if (value != null && !value.equals(Cells.NULL)) {
                json.add(value.json());
            }
            bounds[next++] = json.length();
        }
        return new StagedRow(
                json.array(), bounds, false, declared == row.values().size() ? null : undeclared(row, columns));
    }

    public int start(int column) {
        return bounds[2 * column];
    }

    public int end(int column) {
        return bounds[2 * column + 1];
    }

    public boolean isNull(int column) {
        return start(column) == end(column);
    }

    public boolean isText(int column) {
        return !isNull(column) && json[start(column)] == '"';
    }

    public Literal get(int column) {
        return isNull(column) ? Cells.NULL : Literal.ofJson(Arrays.copyOfRange(json, start(column), end(column)));
    }

    /** As {@link Literal#text}, for a column that is not null. */
    public String text(int column) {
        int quote = isText(column) ? 1 : 0;
        int start = start(column) + quote;
        return isPlain
                ? new String(json, start, end(column) - quote - start, UTF_8)
                : get(column).text();
    }

    private static @Nullable String undeclared(Cells row, Set<String> columns) {
        return row.values().keySet().stream()
                .filter(name -> !columns.contains(name) && !row.isNull(name))
                .findFirst()
                .orElse(null);
    }
}
