package dev.retcon.config;

import java.io.Serializable;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The declared type of a column.
 *
 * @param digits only for {@code decimal(p,s)}
 */
public record ColumnType(Kind kind, @Nullable Digits digits) implements Serializable {
    public static final ColumnType STRING = new ColumnType(Kind.STRING, null);

    /** The types, without their parameters. */
    public enum Kind {
        STRING,
        LONG,
        DECIMAL,
        BOOLEAN,
        DATE,
        TIMESTAMP,
        JSON
    }

    /** How many digits a decimal has in all, and how many of them follow the point. */
    public record Digits(int precision, int scale) implements Serializable {}

    /** As a job file spells it. */
    @Override
    public String toString() {
        String name = kind.name().toLowerCase(Locale.ROOT);
        return digits == null ? name : name + "(" + digits.precision() + "," + digits.scale() + ")";
    }

    public boolean takesText() {
        return kind == Kind.STRING || kind == Kind.JSON;
    }
}
