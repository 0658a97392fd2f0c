package dev.retcon.mend.purge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.Input;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Position;
import dev.retcon.engine.timeline.ends.CloseRecord;
import dev.retcon.input.DecodedRecord;
import dev.retcon.input.TopicDecoder;
import dev.retcon.input.mapping.KeyedChange;
import dev.retcon.mend.erase.Element;
import dev.retcon.mend.erase.Verdict;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the tables must still get from a record once it is purged: each change that counts, the erases and merges, and that an
 * extract lists a key. A purge tries an edit, and keeps it only if this stays the same. So it needs to know no input format.
 */
final class Essence {
    private final List<TopicDecoder> decoders;
    private final Map<About, Element> elements = new HashMap<>();

    /** Where the changes lie that no table has, because they are erased or undone. */
    private final Set<Position> unused = new HashSet<>();

    private final Set<Object> original;

    private record About(String table, Key key, LogPlace place) {}

    private record Counting(String table, KeyedChange change) {}

    Essence(List<TopicDecoder> decoders, InputRecord record, Verdict verdict) {
        this.decoders = decoders;
        verdict.elements().forEach(each -> elements.put(new About(each.table(), each.key(), each.place()), each));
        for (TopicDecoder decoder : decoders) {
            for (KeyedChange keyed : decoder.decode(record).changes()) {
                Element element = elementOf(decoder.table(), keyed);
                if (element != null
                        && (element.fate() == Element.Fate.UNUSED
                                || (element.isErased() && keyed.change().holdsRow()))) {
                    unused.add(keyed.change().position());
                }
            }
        }
        original = of(record);
    }

    boolean isKeptBy(InputRecord edited) {
        return of(edited).equals(original);
    }

    /** The headers that let an emptied record still list its keys in an extract. */
    Map<String, byte[]> listings() {
        Map<String, byte[]> headers = new HashMap<>();
        original.forEach(each -> {
            if (each instanceof About listed) {
                headers.put(
                        InputRecord.listedHeader(listed.table, listed.place.input()),
                        listed.key.json().getBytes(UTF_8));
            }
        });
        return headers;
    }

    private Set<Object> of(InputRecord record) {
        Set<Object> essence = new HashSet<>();
        for (TopicDecoder decoder : decoders) {
            Table table = decoder.table();
            DecodedRecord decoded = decoder.decode(record);
            // Which row stands for its scope depends on the records before it, and follows from the keys that are
            // listed.
            decoded.closeRecords().stream()
                    .filter(close -> close.kind() != CloseRecord.Kind.SCOPE_ROW)
                    .forEach(essence::add);
            for (KeyedChange keyed : decoded.changes()) {
                Input input = decoded.inputAt(keyed.place());
                Element element = elementOf(table, keyed);
                if (element == null || !isSpent(table, input, keyed.change(), element)) {
                    essence.add(new Counting(table.name(), keyed));
                } else if (input.isExtract() && element.isErased()) {
                    essence.add(new About(table.name(), keyed.key(), keyed.place()));
                }
            }
        }
        return essence;
    }

    private boolean isSpent(Table table, Input input, Change change, Element element) {
        return switch (change.kind()) {
            // Under hmac the record has the key in the clear. The orders topic has the erase too.
            case ERASE -> input.hmacKey() != null;
            case MERGE -> false;
            case SPARED -> element.isErased();
            default ->
                element.fate() != Element.Fate.COUNTS
                        && (table.rules().erases(element.erasure(), change) || unused.contains(change.position()));
        };
    }

    private @Nullable Element elementOf(Table table, KeyedChange keyed) {
        return elements.get(new About(table.name(), keyed.key(), keyed.place()));
    }
}
