package dev.retcon.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.OwnColumn;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Ending;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.Origin;
import dev.retcon.engine.model.Row;
import dev.retcon.engine.model.TimeType;
import dev.retcon.engine.model.Version;
import dev.retcon.engine.text.JsonText;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Writes a table's rows in one dialect. A row is left <em>open</em>, without its closing brace, so that a log's columns
 * or the end of a wrapper can follow.
 */
final class RowEncoder {
    /** Bounds {@code _source}, so that a row that is too large always fits once its values are left out. */
    private static final int MAX_SOURCE_LENGTH = 1024;

    private static final byte[] TRUE = "true".getBytes(UTF_8);
    private static final byte[] FALSE = "false".getBytes(UTF_8);
    private static final byte[] TOO_LARGE = JsonBuffer.nextName(OwnColumn.TOO_LARGE);

    private final Table table;
    private final Dialect dialect;
    private final ColumnEncoder columns;
    private final TimeText times;
    private final VersionIds versionIds;
    private final OwnColumn[] own;
    private final byte[][] ownNames;
    private @Nullable EncodedKey lastKey;

    RowEncoder(Table table, Dialect dialect) {
        this.table = table;
        this.dialect = dialect;
        columns = new ColumnEncoder(table, dialect);
        TimeType spelled = dialect.spelling(table.timeType());
        times = new TimeText(spelled);
        versionIds = new VersionIds(spelled == table.timeType() ? times : new TimeText(table.timeType()));
        own = Arrays.stream(OwnColumn.values())
                .filter(table.names()::containsKey)
                .toArray(OwnColumn[]::new);
        ownNames = Arrays.stream(own)
                .map(column ->
                        JsonBuffer.nextName(Objects.requireNonNull(table.names().get(column))))
                .toArray(byte[][]::new);
    }

    /** A key's records come one after another, so the last key is kept. */
    EncodedKey key(Key key) {
        if (lastKey == null || !lastKey.key().equals(key)) {
            lastKey = columns.key(key);
        }
        return lastKey;
    }

    /** The Kafka key of a version in an upsert topic. */
    JsonBuffer versionKey(JsonBuffer out, Key key, long from) {
        return key(key).open(out).add(ownNames[0]).add(times.json(from));
    }

    /**
     * Writes a history row or, without a version, a current row.
     *
     * @return whether its values fit in {@code max_row_bytes}; if not, they are left out
     */
    boolean row(JsonBuffer out, Key entity, Row row, @Nullable Version version) {
        EncodedKey key = key(entity);
        columns.add(key.open(out), row);
        addOwn(out, key, version, true);
        boolean fits = out.length() + 1 <= table.maxRowBytes() && !row.isOverfull();
        if (!fits) {
            addOwn(key.open(out), key, version, false);
            out.add(TOO_LARGE).add(TRUE);
        }
        return fits;
    }

    private void addOwn(JsonBuffer out, EncodedKey key, @Nullable Version version, boolean fits) {
        if (version == null) {
            return;
        }
        for (int i = 0; i < own.length; i++) {
            out.add(ownNames[i]);
            switch (own[i]) {
                case VALID_FROM -> out.add(times.json(version.from()));
                case VALID_TO -> addEnd(out, version.to() != null ? version.to() : table.openEnd());
                case IS_CURRENT -> out.add(version.current() ? TRUE : FALSE);
                case VERSION_ID ->
                    out.add('"').add(versionIds.of(key, version.from())).add('"');
                case SOURCE, LOADED_AT -> addLineage(out, own[i], version.origin());
                case CHANGED, END_REASON, MERGED_INTO ->
                    dialect.addValue(
                            out,
                            OutputColumns.typeOf(own[i], table),
                            Objects.requireNonNullElse(optional(own[i], version, fits), Cells.NULL));
            }
        }
    }

    private void addEnd(JsonBuffer out, @Nullable Long end) {
        out.add(end == null ? Cells.NULL.json() : times.json(end));
    }

    /**
     * The value of a column of {@code add_columns}; null if it has none.
     *
     * @param fits whether the row has its values. If not, {@code _changed} is left out too, since it can be long
     */
    static @Nullable Literal optional(OwnColumn column, Version version, boolean fits) {
        if (column == OwnColumn.CHANGED) {
            List<String> changed = version.changed();
            return changed == null || !fits
                    ? null
                    : Literal.ofJson(changed.stream().map(JsonText::quote).collect(Collectors.joining(",", "[", "]")));
        }
        Ending ending = version.ending();
        String text = ending == null
                ? null
                : column == OwnColumn.END_REASON ? ending.why().label() : ending.mergedInto();
        return text == null ? null : Literal.ofText(text);
    }

    static Literal source(Origin origin) {
        String source = origin.source();
        return Literal.ofText(source.substring(0, Math.min(source.length(), MAX_SOURCE_LENGTH)));
    }

    private static void addLineage(JsonBuffer out, OwnColumn column, @Nullable Origin origin) {
        if (origin == null) {
            out.add(Cells.NULL.json());
        } else if (column == OwnColumn.SOURCE) {
            out.add(source(origin).json());
        } else {
            out.addTimestamp(origin.loadedAt() * 1000);
        }
    }
}
