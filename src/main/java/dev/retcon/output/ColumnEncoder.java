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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes the user's part of a row: the key columns, and the others in declared order or else by name. */
final class ColumnEncoder {

    private final Dialect dialect;
    private final boolean declared;
    private final List<Column> keyColumns = new ArrayList<>();
    private final List<Column> otherColumns = new ArrayList<>();
    private final Map<String, Integer> places = new HashMap<>();
    private final @Nullable Value[] placed;
    private final ByName<byte[]> names = new ByName<>(JsonBuffer::nextName);
    private final JsonBuffer scratch = new JsonBuffer();

    ColumnEncoder(Table table, Dialect dialect) {
        this.dialect = dialect;
        declared = !table.columns().isEmpty();
        table.key()
                .forEach(name ->
                        keyColumns.add(new Column(name, table.columns().getOrDefault(name, ColumnType.STRING))));
        table.columns().forEach((name, type) -> {
            if (!table.key().contains(name)) {
                // Names that are read from the state are interned too, so a look-up finds its entry by identity.
                places.put(name.intern(), otherColumns.size());
                otherColumns.add(new Column(name, type));
            }
        });
        placed = new Value[otherColumns.size()];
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
        if (declared) {
            addDeclared(out, row);
            return;
        }
        for (int i = 0; i < row.size(); i++) {
            addValue(out.add(names.get(row.name(i), i)), row.value(i));
        }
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

    private void addDeclared(JsonBuffer out, Row row) {
        for (int i = 0; i < row.size(); i++) {
            Integer place = places.get(row.name(i));
            if (place != null) {
                placed[place] = row.value(i);
            }
        }
        for (int i = 0; i < placed.length; i++) {
            Column column = otherColumns.get(i);
            Value value = placed[i];
            placed[i] = null;
            out.add(column.name);
            if (value == null) {
                out.add(Cells.NULL.json());
            } else {
                Literal whole = value instanceof Literal literal ? literal : Literal.ofJson(value.toString());
                dialect.addValue(out, column.type, whole);
            }
        }
    }

    private void addValue(JsonBuffer out, Value value) {
        if (value instanceof Literal literal) {
            out.add(literal.json());
            return;
        }
        Row object = (Row) value;
        out.add('{');
        for (int i = 0; i < object.size(); i++) {
            byte[] name = names.get(object.name(i), i);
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
