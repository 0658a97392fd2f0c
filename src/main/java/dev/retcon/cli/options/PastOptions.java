package dev.retcon.cli.options;

import dev.retcon.cli.console.WrongCall;
import dev.retcon.engine.model.Moment;
import dev.retcon.engine.model.TimeType;
import dev.retcon.input.mapping.Times;
import dev.retcon.read.Query;
import dev.retcon.read.View;
import java.time.Instant;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code show} that go back to an earlier time on the clock. */
public final class PastOptions {
    @Option(
            names = "--known-at",
            paramLabel = "TIME",
            description = "The rows as they stood at this time on the clock, without later corrections.")
    private @Nullable String knownAt;

    @Option(
            names = "--restated",
            paramLabel = "TIME",
            description = "What has been changed since this time about the time before it, and why.")
    private @Nullable String restated;

    public void check(View view) {
        if (restated != null && (knownAt != null || view != View.HISTORY)) {
            throw new WrongCall("--restated goes with none of --known-at, --current, --changes and --rejected.");
        }
        if (knownAt != null && view == View.REJECTED) {
            throw new WrongCall("--known-at picks rows, so it does not go with --rejected.");
        }
    }

    public Query applyTo(Query query, Instant now) {
        if (restated != null) {
            return new Query(View.RESTATED, query.key(), query.asOf(), false, micros("--restated", restated, now));
        }
        return knownAt == null
                ? query
                : new Query(
                        query.view(), query.key(), query.asOf(), query.withLog(), micros("--known-at", knownAt, now));
    }

    private static long micros(String option, String time, Instant now) {
        Instant given = "now".equalsIgnoreCase(time) ? now : WrongCall.inOption(option, () -> Times.parseInstant(time));
        return Moment.of(given, TimeType.TIMESTAMP, ZoneOffset.UTC).time();
    }
}
