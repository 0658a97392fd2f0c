package dev.retcon.reference;

import com.fasterxml.jackson.databind.JsonNode;
import dev.retcon.reference.Fact.Effect;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The rule of {@code future: wait}, as a filter on all facts of a key at one time on the clock. */
record Dated(Settings settings, Instant now) {
    /** The facts that count. */
    List<Fact> due(List<Fact> facts) {
        return settings.waits()
                ? kept(facts).stream().filter(fact -> !isAfter(fact, now)).toList()
                : facts;
    }

    /** When the first of those that wait will count; the end of time if none does. */
    Instant nextDue(Stream<Fact> facts) {
        return facts.map(this::dueAt)
                .filter(now::isBefore)
                .min(Comparator.naturalOrder())
                .orElse(Instant.MAX);
    }

    /** Those that count or still wait. An erase that waits does nothing yet. */
    List<Fact> kept(List<Fact> facts) {
        if (!settings.waits()) {
            return facts;
        }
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
        return dueAt(fact).isAfter(clock);
    }

    private Instant dueAt(Fact fact) {
        for (JsonNode input : settings.inputs()) {
            if (input.path("topic").asText().equals(fact.record().topic())
                    && input.path("future").asText().equals("wait")) {
                return dateOf(fact, input);
            }
        }
        return Instant.MIN;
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
