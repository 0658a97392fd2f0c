package dev.retcon.output;

import dev.retcon.config.ColumnType;
import dev.retcon.engine.text.JsonText;

/** Columns as the {@code schema} half of Kafka Connect's JSON wrapper describes them. */
final class ConnectSchema {
    private ConnectSchema() {}

    static String field(String name, ColumnType type, boolean optional) {
        return "{\"field\":" + JsonText.quote(name) + "," + describe(type) + ",\"optional\":" + optional + "}";
    }

    /**
     * Connect's own timestamp stops at milliseconds, where two versions could share a key. Debezium's is ISO text: its
     * JDBC sink makes that a timestamp column, and any other sink keeps text that sorts by time.
     */
    private static String describe(ColumnType type) {
        return switch (type.kind()) {
            case STRING -> "\"type\":\"string\"";
            case LONG -> "\"type\":\"int64\"";
            case BOOLEAN -> "\"type\":\"boolean\"";
            case DATE -> logical("int32", "org.apache.kafka.connect.data.Date");
            case TIMESTAMP -> logical("string", "io.debezium.time.ZonedTimestamp");
            case JSON -> logical("string", "io.debezium.data.Json");
            case DECIMAL -> type.digits() == null ? describe(ColumnType.STRING) : decimal(type.digits());
        };
    }

    private static String decimal(ColumnType.Digits digits) {
        return logical("bytes", "org.apache.kafka.connect.data.Decimal") + ",\"parameters\":{\"scale\":\""
                + digits.scale() + "\",\"connect.decimal.precision\":\"" + digits.precision() + "\"}";
    }

    private static String logical(String type, String name) {
        return "\"type\":\"" + type + "\",\"name\":\"" + name + "\",\"version\":1";
    }
}
