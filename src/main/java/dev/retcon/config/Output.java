package dev.retcon.config;

import java.io.Serializable;

/** One topic that a table is written to. */
public record Output(String topic, Rows rows, Style style, Schema schema) implements Serializable {
    /** Which of the two tables the topic holds. */
    public enum Rows {
        HISTORY,
        CURRENT
    }

    /** How a row is replaced or taken back. */
    public enum Style {
        UPSERT,
        RETRACT
    }

    /** How keys and values are encoded: as plain JSON, in Kafka Connect's wrapper, or as Avro with a registry. */
    public enum Schema {
        NONE,
        CONNECT,
        AVRO
    }
}
