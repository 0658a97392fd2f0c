package dev.retcon.mend.purge;

import dev.retcon.engine.model.InputRecord;
import dev.retcon.mend.purge.Outline.Piece;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One input record on its way to holding less. No step changes its {@link Essence}. */
final class Scrubbing {
    /** These tell which load a record belongs to, and hold none of its values. */
    private static final Set<String> KEPT_HEADERS = Set.of(
            InputRecord.FILE_HEADER, InputRecord.LOAD_HEADER, InputRecord.TAKEN_HEADER, InputRecord.CLOSE_HEADER);

    private final Essence essence;
    private final Set<Piece> blanked = Outline.noPieces();
    private InputRecord record;

    Scrubbing(InputRecord record, Essence essence) {
        this.record = record;
        this.essence = essence;
    }

    InputRecord record() {
        return record;
    }

    /** Nothing but the record's place and its load, with further headers. */
    static InputRecord emptied(InputRecord record, Map<String, byte[]> listings) {
        Map<String, byte[]> headers = new HashMap<>(record.headers());
        headers.keySet().removeIf(name -> !isKept(name));
        headers.putAll(listings);
        return record.with(null, new byte[0], headers);
    }

    /** Empties the record, if the tables can do without it. */
    boolean empty() {
        return take(emptied(record, essence.listings()));
    }

    /** Blanks as much of a piece of the value as can go. */
    void blank(Outline value, Piece piece) {
        blank(value, piece, bytes -> record.with(record.key(), bytes, record.headers()));
    }

    /** Drops the Kafka key and the headers, as far as no table needs them. */
    void dropKeyAndHeaders(@Nullable Outline key) {
        if (!take(record.with(null, record.value(), record.headers())) && key != null) {
            blank(key, key.root(), bytes -> record.with(bytes, record.value(), record.headers()));
        }
        for (String name : new TreeSet<>(record.headers().keySet())) {
            if (!isKept(name)) {
                Map<String, byte[]> others = new HashMap<>(record.headers());
                others.remove(name);
                take(record.with(record.key(), record.value(), others));
            }
        }
    }

    private void blank(Outline outline, Piece piece, Function<byte[], InputRecord> edited) {
        if (blanked.add(piece) && !take(edited.apply(outline.without(blanked)))) {
            blanked.remove(piece);
            piece.parts().forEach(part -> blank(outline, part, edited));
        }
    }

    private boolean take(InputRecord edited) {
        boolean fits = essence.isKeptBy(edited);
        if (fits) {
            record = edited;
        }
        return fits;
    }

    private static boolean isKept(String header) {
        return KEPT_HEADERS.contains(header) || header.startsWith(InputRecord.LISTED_HEADER);
    }
}
