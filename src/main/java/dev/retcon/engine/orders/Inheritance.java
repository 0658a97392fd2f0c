package dev.retcon.engine.orders;

import dev.retcon.engine.model.InputId;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.commons.lang3.Validate;

/**
 * Keeps what was erased in earlier tables out of an input that came later. It names places in the log, since that input may
 * give the records other keys, and those keys may be erased values themselves.
 *
 * @param input as {@link InputId#toString}
 * @param from the tables whose erases it inherits
 * @param upTo the offset of the last order that it inherits. Later erases must name the table itself
 * @param places as {@link Omissions} spells them
 */
public record Inheritance(
        String id, long at, String table, String input, List<String> from, long upTo, List<List<Long>> places)
        implements Order, Serializable {
    public Inheritance {
        Objects.requireNonNull(id);
        Objects.requireNonNull(table);
        Objects.requireNonNull(input);
        from = List.copyOf(from);
        places = places.stream().map(List::copyOf).toList();
        Validate.isTrue(places.stream().allMatch(place -> place.size() == Omissions.Place.NUMBERS), "no places");
    }

    public boolean isFor(String name, InputId reader) {
        return table.equals(name) && input.equals(reader.toString());
    }

    /** The records that add these places to what the input omits. There is always one. */
    public List<Inheritance> omitting(List<Omissions.Place> more) {
        int perRecord = 5_000;
        return IntStream.range(0, Math.max(1, (more.size() + perRecord - 1) / perRecord))
                .mapToObj(part -> more.subList(part * perRecord, Math.min(more.size(), (part + 1) * perRecord)))
                .map(part -> new Inheritance(
                        id,
                        at,
                        table,
                        input,
                        from,
                        upTo,
                        part.stream().map(Omissions.Place::numbers).toList()))
                .toList();
    }
}
