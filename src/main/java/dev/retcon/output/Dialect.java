package dev.retcon.output;

import dev.retcon.config.ColumnType;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.TimeType;
import dev.retcon.engine.text.JsonText;

/** How values are spelled. Kafka Connect has no type for some, and wants dates as numbers. */
enum Dialect {
    PLAIN,
    CONNECT;

    /**
     * Writes a value that does not fit its type as it is, since a repair may retract a row that another program wrote.
     */
    void addValue(JsonBuffer out, ColumnType type, Literal value) {
        boolean countsDays = this == CONNECT && type.kind() == ColumnType.Kind.DATE && value.isText();
        Long day = countsDays ? TimeText.read(TimeType.DATE, value) : null;
        if (day != null) {
            out.addNumber(day);
        } else if (this == CONNECT && isQuotedForConnect(type) && !value.equals(Cells.NULL)) {
            out.add(JsonText.quote(value.toString()));
        } else {
            out.add(value.json());
        }
    }

    /** The type whose spelling a table's own times get. */
    TimeType spelling(TimeType type) {
        return this == CONNECT && type == TimeType.DATE ? TimeType.NUMBER : type;
    }

    /** The reverse of {@link #addValue}. */
    Literal plain(ColumnType type, Literal value) {
        if (this == CONNECT
                && type.kind() == ColumnType.Kind.DATE
                && value.toString().matches("-?\\d{1,9}")) {
            return TimeText.of(TimeType.DATE, Long.parseLong(value.toString()));
        }
        boolean quoted = this == CONNECT && isQuotedForConnect(type) && value.isText();
        return quoted && JsonObjects.isValue(value.text()) ? Literal.ofJson(value.text()) : value;
    }

    /** A Connect decimal needs one scale, and a struct needs its fields; text keeps both kinds exact. */
    private static boolean isQuotedForConnect(ColumnType type) {
        return type.kind() == ColumnType.Kind.JSON || (type.kind() == ColumnType.Kind.DECIMAL && type.digits() == null);
    }
}
