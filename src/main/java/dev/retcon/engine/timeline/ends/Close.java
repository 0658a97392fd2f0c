package dev.retcon.engine.timeline.ends;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Moment;
import dev.retcon.engine.model.Position;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A truncate, or an extract that has ended in all its partitions.
 *
 * @param end what the keys get that it ends
 * @param places those of its records. It is void if any is taken back
 */
public record Close(Change end, boolean isExtract, List<LogPlace> places) {
    /** The closes that these records complete, in whatever order they have come. */
    public static List<Close> of(Collection<Closing> closings) {
        record Sending(InputId input, Moment moment, String load, int partitions) {}
        List<Close> closes = new ArrayList<>();
        Map<List<Object>, Integer> earlier = new HashMap<>();
        Map<List<Object>, List<Closing>> extracts = new LinkedHashMap<>();
        closings.stream()
                .distinct()
                .sorted(Comparator.comparing(Closing::place))
                .forEach(closing -> {
                    LogPlace place = closing.place();
                    if (closing.partitions() == 0) {
                        closes.add(new Close(closing.end(), false, List.of(place)));
                        return;
                    }
                    // Of an extract that is sent again under the same name, each partition's second record belongs to
                    // the second close.
                    Sending sending = new Sending(
                            place.input(), closing.end().position().moment(), closing.load(), closing.partitions());
                    int turn = earlier.merge(List.of(sending, place.partition()), 1, Integer::sum);
                    extracts.computeIfAbsent(List.of(sending, turn), first -> new ArrayList<>())
                            .add(closing);
                });
        extracts.values().stream()
                .filter(parts -> parts.size() >= parts.get(0).partitions())
                .forEach(parts -> closes.add(new Close(
                        parts.get(0).end(),
                        true,
                        parts.stream().map(Closing::place).toList())));
        return closes;
    }

    public Position position() {
        return end.position();
    }

    public LogPlace place() {
        return position().place();
    }

    /** That of the extract's rows, or the truncate's own. */
    Moment moment() {
        return new Moment(position().time(), position().nanos() + (isExtract ? 1 : 0));
    }

    /** Whether a change at this position shows that the extract has the key. */
    boolean lists(Position other) {
        return isExtract
                && other.place().input().equals(place().input())
                && other.moment().equals(moment());
    }
}
