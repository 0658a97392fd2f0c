package dev.retcon.cli.print;

import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.TimeType;
import dev.retcon.output.Cells;
import dev.retcon.output.TimeText;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Places one key's times on a line. What lies past the last of them is for an open version. */
final class TimeAxis {
    private static final double LAST_TIME_PERCENT = 82;
    private static final double PERCENT_PER_CHARACTER = 0.78;

    private final TimeType type;
    private final List<Literal> times;
    private final double start;
    private final double span;

    record Tick(String style, String label) {}

    TimeAxis(TimeType type, Collection<Literal> unordered) {
        this.type = type;
        times = unordered.stream().distinct().sorted(Cells::compare).toList();
        start = times.isEmpty() ? 0 : magnitude(times.get(0));
        span = times.isEmpty() ? 0 : magnitude(times.get(times.size() - 1)) - start;
    }

    /** The style of a bar; without an end it runs off the axis. */
    String bar(Literal from, @Nullable Literal to) {
        double left = percent(from);
        double width = (to == null ? 100 : percent(to)) - left;
        // A moment is drawn wider than it is, where the next bar would cover it.
        return String.format(Locale.ROOT, "left:%.2f%%;width:%.2f%%%s", left, width, width < 1 ? ";z-index:1" : "");
    }

    /** A label for each time that has room for one. */
    List<Tick> ticks() {
        List<Tick> ticks = new ArrayList<>();
        double free = 0;
        for (Literal time : times) {
            if (percent(time) >= free) {
                ticks.add(new Tick(String.format(Locale.ROOT, "left:%.2f%%", percent(time)), label(time)));
                free = percent(time) + PERCENT_PER_CHARACTER * (label(time).length() + 3);
            }
        }
        return ticks;
    }

    /** A time without the zeros at its end. */
    static String label(Literal time) {
        return time.text()
                .replaceFirst("T00:00:00\\.0{6}Z$", "")
                .replaceFirst("(:00)?\\.0{6}Z$|(000)?Z$", "")
                .replace('T', ' ');
    }

    private double percent(Literal time) {
        return span > 0 ? (magnitude(time) - start) / span * LAST_TIME_PERCENT : 0;
    }

    private double magnitude(Literal time) {
        return (double) Objects.requireNonNullElse(TimeText.read(type, time), 0L);
    }
}
