package dev.retcon.read.explain;

import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.TimeType;
import dev.retcon.engine.rules.Sources;
import dev.retcon.output.TimeText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The columns that say where a record came from.
 *
 * @param ofTopics whether arrivals and offsets are real, and not made up for a preview
 */
record PlaceColumns(Sources sources, boolean ofTopics) {
    List<String> names() {
        List<String> columns = new ArrayList<>(ofTopics ? List.of("arrived", "file", "record") : List.of("file"));
        if (sources.anyNamed()) {
            columns.add("source");
        }
        return columns;
    }

    void put(Map<String, Literal> line, LogPlace place, @Nullable String file) {
        if (place.arrival() >= 0) {
            line.put("arrived", TimeText.of(TimeType.TIMESTAMP, place.arrival() * 1000));
        }
        if (file != null) {
            line.put("file", Literal.ofText(file));
        }
        if (!place.topic().isEmpty()) {
            line.put("record", Literal.ofText(place.spelled() + (place.isLeftBehind() ? " (earlier broker)" : "")));
        }
        String source = sources.nameOf(place.input());
        if (!source.equals(Sources.UNNAMED)) {
            line.put("source", Literal.ofText(source));
        }
    }
}
