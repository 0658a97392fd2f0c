package dev.retcon.bench.workload;

import dev.retcon.bench.Contender;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The kinds of input, and what share of pass-through's rate Retcon has to reach on each. */
public enum Workload {
    WIDE(Shape.CUSTOMER, 400_000, 10, new Target(0.9, 1.2)),
    DEEP(Shape.CUSTOMER, 400, 10_000, new Target(1.1, 1.5)),
    /** One event for each key, and every key is in state before the clock starts. */
    COLD(Shape.CUSTOMER, 4_000_000, 1, new Target(0.25, 0.4)),
    CRM(Shape.ACCOUNT, 100_000, 5, new Target(0.9, 1.2));

    private final Shape shape;
    private final int keys;
    private final int eventsPerKey;
    private final Target ofPassThrough;

    /** Retcon's rate divided by another contender's. */
    public record Target(double must, double aim) {
        public Target(double must) {
            this(must, must);
        }
    }

    Workload(Shape shape, int keys, int eventsPerKey, Target ofPassThrough) {
        this.shape = shape;
        this.keys = keys;
        this.eventsPerKey = eventsPerKey;
        this.ofPassThrough = ofPassThrough;
    }

    public Shape shape() {
        return shape;
    }

    /** Kafka Streams keeps a key's changes in one value, which nobody would do for the histories of {@code deep}. */
    public boolean admits(Contender contender) {
        return contender != Contender.KAFKA_STREAMS || this == CRM || this == WIDE;
    }

    /** Scaling changes the number of keys, so that each key keeps its depth. */
    int keys(double scale) {
        return (int) Math.max(1, Math.round(keys * scale));
    }

    /** The smallest scale that has so many events. */
    public double scaleFor(int events) {
        return Math.ceil((double) events / eventsPerKey) / keys;
    }

    int eventsPerKey() {
        return eventsPerKey;
    }

    /** Null where the ratio is only reported. */
    @Nullable
    public Target against(Contender other) {
        return switch (other) {
            case RETCON, FIRST_RUN -> null;
            case RELEASE -> new Target(this == CRM ? 1.4 : 1);
            case PASS_THROUGH -> ofPassThrough;
            case FLINK_SQL, KAFKA_STREAMS -> this == CRM || this == WIDE ? new Target(2) : null;
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
