package dev.retcon.reference;

import com.fasterxml.jackson.databind.JsonNode;
import dev.retcon.reference.Fact.Effect;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** The rule of {@code future: wait}, as a filter on all facts of a key at one time on the clock. */
record Dated(Settings settings, Instant now) {
    /** The facts that count. */
    List<Fact> due(List<Fact> facts) {
        return kept(facts).stream().filter(fact -> !isAfter(fact, now)).toList();
    }

    /** Those that count or still wait. An erase that waits does nothing yet. */
    List<Fact> kept(List<Fact> facts) {
        List<Fact> erases = facts.stream()
                .filter(fact -> fact.effect() == Effect.ERASE && !isAfter(fact, now))
                .toList();
        return facts.stream()
                .filter(fact -> fact.effect() == Effect.ERASE
                        ? !isAfter(fact, now)
                        : erases.stream().noneMatch(erase -> foundWaiting(erase, fact)))
                .toList();
    }

    private boolean foundWaiting(Fact erase, Fact fact) {
        Logged own = fact.record();
        Logged erasing = erase.record();
        Instant arrival = Instant.ofEpochMilli(erasing.timestamp());
        boolean before = own.timestamp() <= erasing.timestamp();
        if (own.topic().equals(erasing.topic()) && own.partition() == erasing.partition()) {
            before = own.offset() == erasing.offset()
                    ? fact.element() < erase.element()
                    : own.offset() < erasing.offset();
        }
        Fact row = fact.endOf();
        boolean endsRowThatStays = row != null && row.time().isAfter(erase.time()) && !isAfter(row, arrival);
        return fact.effect() != Effect.END && before && isAfter(fact, arrival) && !endsRowThatStays;
    }

    private boolean isAfter(Fact fact, Instant clock) {
        return settings.inputs().stream()
                .filter(input ->
                        input.path("topic").asText().equals(fact.record().topic()))
                .anyMatch(input -> input.path("future").asText().equals("wait")
                        && dateOf(fact, input).isAfter(clock));
    }

    private Instant dateOf(Fact fact, JsonNode input) {
        if (!fact.rowEnd()) {
            return fact.time().exact();
        }
        return settings.scale() == Scale.DATE
                ? LocalDate.ofEpochDay(fact.time().step())
                        .atStartOfDay(ZoneId.of(input.path("time_zone").asText("UTC")))
                        .toInstant()
                : Instant.EPOCH.plus(fact.time().step(), ChronoUnit.MICROS);
    }
}
