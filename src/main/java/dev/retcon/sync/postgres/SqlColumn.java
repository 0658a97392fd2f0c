package dev.retcon.sync.postgres;

import dev.retcon.config.ColumnType.Kind;
import dev.retcon.config.OwnColumn;

/**
 * One column of a {@link SqlTable}.
 *
 * @param field its name in Retcon's rows
 * @param staged its name in a {@link SqlStage}
 */
record SqlColumn(String field, Kind kind, boolean identifies, String staged) {
    String name() {
        return SqlText.columnName(field);
    }

    String quoted() {
        return SqlText.quoted(name());
    }

    /** As PostgreSQL's catalog spells it. A {@code numeric} without a scale never rounds. */
    String type() {
        return switch (kind) {
            case STRING -> "text";
            case LONG -> "bigint";
            case DECIMAL -> "numeric";
            case BOOLEAN -> "boolean";
            case DATE -> "date";
            case TIMESTAMP -> "timestamp with time zone";
            case JSON -> "jsonb";
        };
    }

    String definition() {
        return quoted() + " " + type();
    }

    /** Its value in the stage that is called {@code s}. */
    String cast() {
        return "s." + staged + "::" + type();
    }

    /** Whether it is {@code _too_large}. As in {@code show}, a table has that column only once a row needs it. */
    boolean isTooLarge() {
        return field.equals(OwnColumn.TOO_LARGE);
    }
}
