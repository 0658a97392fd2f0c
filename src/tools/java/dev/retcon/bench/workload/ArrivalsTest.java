package dev.retcon.bench.workload;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ArrivalsTest {
    private static final double SCALE = 0.005;
    private static final int EVENTS = 20_000;

    @ParameterizedTest
    @EnumSource
    void aTenthOfTheMeasuredEventsComeBehindALaterOneOfTheirKey(Workload workload) {
        double scale = workload.scaleFor(EVENTS);
        Arrivals arrivals = new Arrivals(workload, scale);
        Map<String, Integer> newest = new HashMap<>();
        arrivals.preload(event -> newest.merge(event.id(), event.number(), Math::max));
        assertThat(newest).hasSize(workload == Workload.COLD ? EVENTS : 0);

        List<Boolean> late = new ArrayList<>();
        arrivals.measured(event -> late.add(newest.merge(event.id(), event.number(), Math::max) > event.number()));

        assertThat(late).hasSize(EVENTS);
        assertThat(newest).hasSize(workload.keys(scale));
        assertThat(late.stream().filter(Boolean::booleanValue).count()).isBetween(1_850L, 2_150L);
    }

    @ParameterizedTest
    @EnumSource(names = "CRM", mode = EnumSource.Mode.EXCLUDE)
    void aKeysFirstEventIsWholeAndEachLaterOneChangesOneOrTwoAttributes(Workload workload) throws Exception {
        List<Event> events = all(workload);
        assertThat(events.equals(all(workload))).as("the same on every run").isTrue();

        events.sort(Comparator.comparingInt(Event::number));
        ObjectMapper json = new ObjectMapper();
        Map<String, ObjectNode> rows = new HashMap<>();
        for (Event event : events) {
            ObjectNode attributes = ((ObjectNode) json.readTree(event.json())).without(List.of("id", "ts"));
            ObjectNode row = rows.putIfAbsent(event.id(), attributes);
            if (row == null) {
                assertThat(attributes.size()).isEqualTo(8);
                continue;
            }
            assertThat(attributes.size()).isBetween(1, 2);
            for (Map.Entry<String, JsonNode> attribute : attributes.properties()) {
                assertThat(row.replace(attribute.getKey(), attribute.getValue()))
                        .isNotEqualTo(attribute.getValue());
            }
        }
    }

    private static List<Event> all(Workload workload) {
        Arrivals arrivals = new Arrivals(workload, SCALE);
        List<Event> events = new ArrayList<>();
        arrivals.preload(events::add);
        arrivals.measured(events::add);
        return events;
    }
}
