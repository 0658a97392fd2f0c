package dev.retcon.bench;

/** The jobs that are compared. Each takes its topics and all its settings from the same job file. */
public enum Contender {
    RETCON("retcon", "Retcon"),
    /** One run for each workload, with no warm-up. It is what {@code run --once} gets. */
    FIRST_RUN("first_run", "Retcon's first run"),
    RELEASE("release", "The release"),
    PASS_THROUGH("passthrough", "Pass-through"),
    FLINK_SQL("flink_sql", "Flink SQL"),
    KAFKA_STREAMS("kafka_streams", "Kafka Streams");

    private final String label;
    private final String title;

    Contender(String label, String title) {
        this.label = label;
        this.title = title;
    }

    /** What a team might run in Retcon's place. It may be far slower, and so is cut off. */
    public boolean isPeer() {
        return this == FLINK_SQL || this == KAFKA_STREAMS;
    }

    public String title() {
        return title;
    }

    /** As on the command line and in the JSON. */
    @Override
    public String toString() {
        return label;
    }
}
