package dev.retcon.simulation;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Sets a table's horizon to one of the times that events have, unless that would take it past the job's clock. */
record PruneTable(String table, int tick) implements Operation {
    @Override
    public void apply(Simulation simulation) {
        if (!simulation.listed.contains(table)) {
            return;
        }
        ExpectedTable expected = simulation.tables.get(table);
        String type = expected.settings().table().path("time_type").asText();
        Instant instant = Script.FIRST_TICK.plus(tick, type.equals("date") ? ChronoUnit.DAYS : ChronoUnit.SECONDS);
        boolean number = type.equals("number");
        if (number
                || instant.plus(type.equals("date") ? Duration.ofDays(2) : Duration.ofSeconds(1))
                                .toEpochMilli()
                        <= simulation.now()) {
            // Records that come after it must also arrive after it, although the job's clock may be ahead of them.
            long given = simulation.product.prune(
                    table, number ? String.valueOf(tick) : instant.toString(), simulation.pass(1, 0));
            expected.model().prune(String.valueOf(number ? tick : instant.toEpochMilli()), given);
        }
    }

    @Override
    public void checkWrites(TableReader reader) {
        reader.checkOnlyRemovals();
    }
}
