package dev.retcon.output;

import dev.retcon.config.OwnColumn;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.Members;
import dev.retcon.engine.text.JsonText;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;

/**
 * One row that was read back, or that is to be printed.
 *
 * @param values by column, in the order in which they were written
 */
public record Cells(Map<String, Literal> values) {
    /** A column that is written as null, which is not the same as one that is left out. */
    public static final Literal NULL = Literal.ofJson("null");

    public static Cells ofKey(Table table, Key key) {
        Map<String, Literal> columns = new LinkedHashMap<>();
        key.values().forEach(value -> columns.put(table.key().get(columns.size()), value));
        return new Cells(columns);
    }

    /** The reverse of {@link #toString}, in UTF-8. */
    public static Cells parse(byte[] json) {
        return new Cells(Objects.requireNonNull(JsonObjects.members(json)));
    }

    /** Of a retract record. It is also the time of its writing, in microseconds. */
    public long revision() {
        return Long.parseLong(get(OwnColumn.REVISION).text());
    }

    /** {@link #NULL} if the column is absent. */
    public Literal get(String column) {
        return values.getOrDefault(column, NULL);
    }

    public List<Literal> get(List<String> columns) {
        return columns.stream().map(this::get).toList();
    }

    public boolean has(Collection<String> columns) {
        return values.keySet().containsAll(columns);
    }

    public boolean isNull(String column) {
        return get(column).equals(NULL);
    }

    public boolean isTrue(String column) {
        return get(column).toString().equals("true");
    }

    /** Whether this is a retract record with the given {@code _action}. */
    public boolean is(Action action) {
        return get(OwnColumn.ACTION).text().equals(action.name());
    }

    /** The row without the columns that a retract log adds, such as {@code _action}. */
    public Cells withoutLog() {
        Map<String, Literal> row = new LinkedHashMap<>(values);
        OwnColumn.LOG.forEach(row::remove);
        return new Cells(row);
    }

    /** Orders numbers by value and ahead of other values, which go by their text. That also sorts dates and times. */
    public static int compare(Literal left, Literal right) {
        if (left.equals(right)) {
            return 0;
        }
        if (left.isNumber() && right.isNumber()) {
            return new BigDecimal(left.text()).compareTo(new BigDecimal(right.text()));
        }
        int kinds = Boolean.compare(right.isNumber(), left.isNumber());
        return kinds != 0 ? kinds : Members.NAME_ORDER.compare(left.text(), right.text());
    }

    /** The row as a JSON object. */
    @Override
    public String toString() {
        StringJoiner json = new StringJoiner(",", "{", "}");
        values.forEach((name, value) -> json.add(JsonText.quote(name) + ":" + value));
        return json.toString();
    }

    /** Whether it is a record of a retract log that tells of an erase or a prune, and so holds no row. */
    public boolean isNotice() {
        return is(Action.ERASE) || is(Action.PRUNE);
    }
}
