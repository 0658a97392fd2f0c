package dev.retcon.input.mapping;

import dev.retcon.config.ColumnType;
import dev.retcon.config.Input;
import dev.retcon.config.Table;
import dev.retcon.config.secret.Hmac;
import dev.retcon.engine.model.Edit;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.Patch;
import dev.retcon.engine.model.Refusal;
import dev.retcon.engine.text.Names;
import dev.retcon.input.codec.JsonReader;
import dev.retcon.input.value.BadRecord;
import dev.retcon.input.value.CanonicalJson;
import dev.retcon.input.value.Leaf;
import dev.retcon.input.value.Node;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Brings one input's stored changes in line with an edited job file, where their records cannot be read again. It follows
 * a column that is renamed, retyped, cleaned or removed. For one thread.
 */
public final class Refit {
    private final Table table;
    private final @Nullable Input input;
    private final Map<String, String> oldTypes;
    private final Map<String, String> oldFields;
    private final ColumnValues values;
    private final JsonReader reader = new JsonReader();
    private final Set<String> named = new LinkedHashSet<>();
    private final Map<String, Optional<String>> successors = new HashMap<>();
    private final Map<String, Cleaner> cleaners = new HashMap<>();

    /**
     * @param input null if it has left the job file
     * @param oldTypes of the columns that were declared
     * @param oldFields the source fields of the columns that had some named, joined by "or"
     */
    public Refit(Table table, @Nullable Input input, Map<String, String> oldTypes, Map<String, String> oldFields) {
        this.table = table;
        this.input = input;
        this.oldTypes = oldTypes;
        this.oldFields = oldFields;
        named.addAll(table.columns().keySet());
        if (input == null) {
            values = new ColumnValues(Times.DEFAULT, false);
            return;
        }
        values = new ColumnValues(new Times(input.timeUnit(), input.timeZone(), input.timeFormats()), false);
        named.addAll(input.fields().keySet());
        named.addAll(input.include() == null ? Set.of() : input.include());
        named.removeIf(column -> !input.feeds(column));
    }

    /** A stored key, cleaned as its records now would be. */
    public static Key key(Table table, Key stored) {
        boolean cleaned =
                table.inputs().stream().anyMatch(input -> table.key().stream().anyMatch(input::cleans));
        return cleaned
                ? KeyReader.parse(stored.values().stream().map(Literal::text).toList(), table)
                : stored;
    }

    /** @throws Refusal if a value does not fit. The message does not quote it. */
    public Patch apply(Patch stored) {
        Map<String, Edit> edits = new HashMap<>();
        for (int i = 0; i < stored.size(); i++) {
            String old = stored.name(i);
            Edit edit = stored.value(i);
            successors
                    .computeIfAbsent(old, this::successor)
                    .filter(column -> column.equals(old) || stored.get(column) == null)
                    .ifPresent(column -> edits.put(column, fit(old, column, edit)));
        }
        return Patch.of(edits);
    }

    /** The column of that name, or else the one that its source field now feeds. */
    private Optional<String> successor(String old) {
        if (named.contains(old)) {
            return Optional.of(old);
        }
        String source = oldFields.getOrDefault(old, old);
        Optional<String> renamed = named.stream()
                .filter(column -> !table.key().contains(column))
                .filter(column -> Names.alike(
                        input == null
                                ? column
                                : String.join(" or ", input.field(column).from()),
                        source))
                .findFirst();
        boolean dropped = !table.columns().isEmpty()
                || (input != null
                        && (input.include() != null
                                || input.exclude().stream().anyMatch(field -> Names.alike(field, source))));
        return renamed.isPresent() || dropped ? renamed : Optional.of(old);
    }

    private Edit fit(String old, String column, Edit edit) {
        try {
            return retyped(old, column, cleaned(column, edit));
        } catch (BadRecord doesNotFit) {
            throw misfit(column);
        }
    }

    /** Any cleaning can be done twice, except for the hash, and a map that replaces its own results. */
    private Edit cleaned(String column, Edit edit) {
        Input source = input;
        if (source == null || !source.cleans(column) || !hasValue(edit)) {
            return edit;
        }
        if (!(edit instanceof Literal) && source.field(column).apply().isEmpty()) {
            return edit;
        }
        Node stored = edit instanceof Literal value ? asSent(value) : leaf(column, edit);
        if (source.field(column).isHashed() && stored instanceof Leaf leaf && Hmac.looksLikeHash(leaf.text())) {
            return edit;
        }
        Cleaner cleaner = cleaners.computeIfAbsent(column, first -> new Cleaner(table, source, column));
        if (cleaner.mapsOnward(stored)) {
            throw new Refusal("its value of " + column + " may or may not have been replaced by map already");
        }
        Node cleaned = cleaner.clean(stored, column);
        return cleaned instanceof Node.Null ? Edit.CLEAR : CanonicalJson.of(cleaned);
    }

    /** Only an object or an array is parsed, since that would take the zeros off a decimal. */
    private Node asSent(Literal value) {
        return "[{".indexOf(value.json()[0]) < 0 ? new Leaf(value) : reader.read(value.json());
    }

    private Edit retyped(String old, String column, Edit edit) {
        ColumnType type = table.columns().get(column);
        if (type == null || type.toString().equals(oldTypes.get(old)) || !hasValue(edit)) {
            return edit;
        }
        boolean json = type.kind() == ColumnType.Kind.JSON;
        if (edit instanceof Edit.TextDiff ? json || type.equals(ColumnType.STRING) : json && edit instanceof Literal) {
            return edit;
        }
        Literal converted = values.convert(leaf(column, edit), type, column);
        return converted == null ? Edit.CLEAR : converted;
    }

    private Leaf leaf(String column, Edit edit) {
        if (edit instanceof Literal value && "[{".indexOf(value.json()[0]) < 0) {
            return new Leaf(value);
        }
        throw misfit(column);
    }

    private static boolean hasValue(Edit edit) {
        return !(edit instanceof Edit.Clear || edit instanceof Edit.Keep);
    }

    private static Refusal misfit(String column) {
        return new Refusal("its value of " + column + " does not fit that column's new settings");
    }
}
