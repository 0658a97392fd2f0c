package dev.retcon.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.ColumnType;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.Row;
import dev.retcon.engine.model.Value;
import dev.retcon.engine.text.ByName;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Writes the user's part of a row: the key columns, and the others in declared order or else by name.
 *
 * <p>A key's rows come one after another, and mostly differ in a column or two. So it keeps the bytes of the last row,
 * and encodes only the values that are not the very same objects as in that row. The bytes between those are copied.
 */
@SuppressWarnings("ReferenceEquality") // Comparing two values would cost as much as writing one.
final class ColumnEncoder {
    /** Marks a column that has no bytes yet. No row holds this object, so the column is always encoded. */
    private static final Value UNWRITTEN = Literal.ofJson("");

    private final Dialect dialect;
    private final List<Column> keyColumns = new ArrayList<>();
    private final List<Column> otherColumns = new ArrayList<>();

    /** Null if the table declares no columns. */
    private final @Nullable ColumnPlaces places;

    private final ByName<byte[]> names = new ByName<>(JsonBuffer::nextName);
    private JsonBuffer scratch = new JsonBuffer();

    // The last row, its values by column, its bytes, and where each column ends in them.
    private Row lastRow = Row.EMPTY;
    private @Nullable Value[] lastValues = new Value[0];
    private JsonBuffer lastBytes = new JsonBuffer();
    private int[] ends = new int[0];

    ColumnEncoder(Table table, Dialect dialect) {
        this.dialect = dialect;
        table.key()
                .forEach(name ->
                        keyColumns.add(new Column(name, table.columns().getOrDefault(name, ColumnType.STRING))));
        Map<String, ColumnType> others = new LinkedHashMap<>(table.columns());
        table.key().forEach(others::remove);
        others.forEach((name, type) -> otherColumns.add(new Column(name, type)));
        places = table.columns().isEmpty() ? null : new ColumnPlaces(List.copyOf(others.keySet()));
        forget(others.size());
    }

    EncodedKey key(Key key) {
        byte[] array = key.json().getBytes(UTF_8);
        List<Literal> values = keyColumns.size() == 1
                ? List.of(Literal.ofJson(Arrays.copyOfRange(array, 1, array.length - 1)))
                : key.values();
        byte[] entity = keyObject(values, Dialect.PLAIN);
        return new EncodedKey(key, array, entity, dialect == Dialect.PLAIN ? entity : keyObject(values, dialect));
    }

    /** Adds the columns that follow the key's. */
    void add(JsonBuffer out, Row row) {
        if (places == null && !row.sharesNamesWith(lastRow)) {
            forget(row.size());
        }
        if (row != lastRow || lastBytes.length() == 0) {
            lastRow = row;
            patchLastBytes(places == null ? row.values() : places.of(row));
        }
        out.add(lastBytes.array(), 0, lastBytes.length());
    }

    private void forget(int columns) {
        lastValues = new Value[columns];
        Arrays.fill(lastValues, UNWRITTEN);
        lastBytes.cutTo(0);
        ends = new int[columns];
    }

    /**
     * Builds the next row in {@link #scratch}, and swaps the two buffers. The copy of unchanged columns is put off
     * until a changed one or the end comes, so a run of them is copied at once.
     */
    private void patchLastBytes(@Nullable Value[] values) {
        JsonBuffer patched = scratch.cutTo(0);
        int copiedTo = 0;
        int start = 0;
        for (int i = 0; i < values.length; i++) {
            int end = ends[i];
            if (values[i] != lastValues[i]) {
                if (copiedTo < start) {
                    patched.add(lastBytes.array(), copiedTo, start);
                }
                addColumn(patched, i, values[i]);
                copiedTo = end;
            }
            ends[i] = patched.length() + end - copiedTo;
            start = end;
        }
        patched.add(lastBytes.array(), copiedTo, start);
        scratch = lastBytes;
        lastBytes = patched;
        lastValues = values;
    }

    private void addColumn(JsonBuffer out, int index, @Nullable Value value) {
        if (places == null) {
            addValue(out.add(names.get(lastRow.name(index))), Objects.requireNonNull(value));
            return;
        }
        Column column = otherColumns.get(index);
        Literal whole = value == null
                ? Cells.NULL
                : value instanceof Literal literal ? literal : Literal.ofJson(value.toString());
        dialect.addValue(out.add(column.name), column.type, whole);
    }

    private byte[] keyObject(List<Literal> values, Dialect spelling) {
        scratch.cutTo(0).add('{');
        for (int i = 0; i < keyColumns.size(); i++) {
            Column column = keyColumns.get(i);
            scratch.add(column.name, i == 0 ? 1 : 0, column.name.length);
            spelling.addValue(scratch, column.type, values.get(i));
        }
        return scratch.add('}').toBytes();
    }

    private void addValue(JsonBuffer out, Value value) {
        if (value instanceof Literal literal) {
            out.add(literal.json());
            return;
        }
        Row object = (Row) value;
        out.add('{');
        for (int i = 0; i < object.size(); i++) {
            byte[] name = names.get(object.name(i));
            addValue(out.add(name, i == 0 ? 1 : 0, name.length), object.value(i));
        }
        out.add('}');
    }

    private record Column(byte[] name, ColumnType type) {
        Column(String name, ColumnType type) {
            this(JsonBuffer.nextName(name), type);
        }
    }
}
