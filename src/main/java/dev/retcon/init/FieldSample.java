package dev.retcon.init;

import dev.retcon.config.ColumnType;
import dev.retcon.config.Input;
import dev.retcon.engine.model.Edit;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.rules.Match;
import dev.retcon.input.value.CanonicalJson;
import dev.retcon.input.value.Leaf;
import dev.retcon.input.value.Node;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What all the values of one field have shown, and the hashes of those in the rows that are kept for a closer look. */
final class FieldSample {
    /** The hash of a row that lacks the field. */
    static final long ABSENT = 0;

    private static final long NULL = 1;
    private static final long ODD_MULTIPLIER = 0x9E3779B97F4A7C15L;
    private static final Set<String> WORDS_FOR_DELETE = Set.of("d", "del", "delete", "deleted", "remove", "removed");
    private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");
    private static final int LONGEST_WORD = 12;

    private final String name;
    private final Set<NameHint> hints;
    private final NumberSample numbers = new NumberSample();
    private final TimeSample times;
    private final Repeats repeats = new Repeats();
    private final Set<String> deletes = new TreeSet<>();
    private @Nullable ColumnType declared;
    private long[] hashes = new long[0];
    private long present;
    private long filled;
    private boolean onlyTruths = true;
    private boolean onlyText = true;
    private boolean nested;

    FieldSample(String name, List<String> timeFormats) {
        this.name = name;
        this.hints = NameHint.of(name);
        this.times = new TimeSample(timeFormats);
    }

    void declare(ColumnType type) {
        declared = type;
    }

    /**
     * @param row its number among the rows that are kept, or negative
     * @param separator that of a CSV file, or null for any other
     */
    void see(Node value, int row, @Nullable Character separator) {
        present++;
        if (value instanceof Node.Marker marker) {
            onlyTruths &= !(marker.edit() instanceof Edit.TextDiff);
            return;
        }
        Leaf leaf = Node.scalar(value);
        long hash = NULL;
        if (leaf != null && !Match.spellsNull(leaf.literal())) {
            hash = hashOf(leaf.literal());
            see(leaf, hash, separator);
        } else if (leaf == null && !(value instanceof Node.Null)) {
            nested = true;
            hash = hashOf(CanonicalJson.of(value));
        }
        if (row >= 0) {
            hashes = row < hashes.length ? hashes : Arrays.copyOf(hashes, row + row / 2 + 1);
            hashes[row] = hash;
        }
    }

    private void see(Leaf value, long hash, @Nullable Character separator) {
        filled++;
        onlyText &= value.isText();
        onlyTruths = onlyTruths
                && (value.text().equalsIgnoreCase("true") || value.text().equalsIgnoreCase("false"));
        if (!isDeclaredNonNumber(value)) {
            numbers.see(value, separator);
        }
        times.see(value);
        repeats.see(hash);
        if (has(NameHint.OPERATION) && value.literal().json().length <= LONGEST_WORD) {
            String word = value.text().toLowerCase(Locale.ROOT);
            if (WORDS_FOR_DELETE.contains(word)) {
                deletes.add(word);
            }
        }
    }

    /** A schema's floating-point field may hold these, and its column takes them for null. */
    private boolean isDeclaredNonNumber(Leaf value) {
        return declared != null && declared.kind() == ColumnType.Kind.DECIMAL && NOT_FINITE.contains(value.text());
    }

    /** The number 7 and the text "7" are one value. */
    private static long hashOf(Literal value) {
        int quote = value.isText() ? 1 : 0;
        byte[] json = value.json();
        long hash = json.length - 2L * quote;
        for (int i = quote; i < json.length - quote; i++) {
            hash = (hash + json[i]) * ODD_MULTIPLIER;
            hash ^= hash >>> Integer.SIZE;
        }
        return hash;
    }

    /** The types that take every value without loss. */
    Set<ColumnType.Kind> fittingTypes(Input.Format format, TimeSample.@Nullable Order order) {
        Set<ColumnType.Kind> kinds = EnumSet.of(ColumnType.Kind.JSON);
        if (nested) {
            return kinds;
        }
        kinds.add(ColumnType.Kind.STRING);
        // A CRM counts milliseconds, so its numbers need no time_unit.
        boolean millis = (format == Input.Format.SALESFORCE || format == Input.Format.HUBSPOT) && times.isCounted();
        boolean spelled = times.isSpelled()
                && !times.hasNanos()
                && (!times.needsFormat() || (order != null && times.formats(order) != null));
        boolean isTime = hasValues() && (spelled || (millis && has(NameHint.SOME_TIME)));
        Map.of(
                        ColumnType.Kind.BOOLEAN, onlyTruths,
                        ColumnType.Kind.LONG, numbers.fitsLong() && !isTime,
                        ColumnType.Kind.DECIMAL, numbers.fitsDecimal() && !isTime,
                        ColumnType.Kind.DATE, spelled && !times.hasTimeOfDay(),
                        ColumnType.Kind.TIMESTAMP, spelled || isTime)
                .forEach((kind, fits) -> {
                    if (fits) {
                        kinds.add(kind);
                    }
                });
        return kinds;
    }

    /** The values by which this field marks a delete. Empty if it is no such field. */
    List<String> valuesForDelete() {
        return has(NameHint.DELETED) && onlyTruths && filled > 0 ? List.of("true") : List.copyOf(deletes);
    }

    String name() {
        return name;
    }

    boolean has(NameHint hint) {
        return hints.contains(hint);
    }

    /** The type that a schema gives it. */
    @Nullable
    ColumnType declared() {
        return declared;
    }

    /** How many rows have it, if only as null. */
    long present() {
        return present;
    }

    /** How many rows have text, a number or a boolean in it. */
    long filled() {
        return filled;
    }

    boolean hasValues() {
        return filled > 0 || nested;
    }

    boolean isOnlyText() {
        return onlyText;
    }

    /** Whether its values could tell entities apart, as times, amounts and flags cannot. An id may be written as 7.0. */
    boolean couldIdentify() {
        return !nested
                && !onlyTruths
                && !times.isSpelled()
                && (numbers.fitsLong() || !numbers.fitsDecimal() || has(NameHint.OWN_ID) || has(NameHint.SOME_ID));
    }

    boolean isWhole() {
        return !nested && numbers.fitsLong();
    }

    TimeSample times() {
        return times;
    }

    Repeats repeats() {
        return repeats;
    }

    long hash(int row) {
        return row < hashes.length ? hashes[row] : ABSENT;
    }

    /** The hashes of its values in the kept rows. */
    Set<Long> values() {
        return Arrays.stream(hashes)
                .filter(hash -> hash != ABSENT && hash != NULL)
                .boxed()
                .collect(Collectors.toSet());
    }
}
