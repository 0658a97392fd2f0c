package dev.retcon.engine.model;

import java.math.BigDecimal;

/** The value of one {@code sequence} field. Missing comes first, then numbers by value, then text. */
public sealed interface Ordinal extends Comparable<Ordinal> {
    @SuppressWarnings("ClassInitializationDeadlock") // Missing is only ever made here.
    Ordinal MISSING = new Missing();

    /** The record does not have the field. */
    record Missing() implements Ordinal {}

    /** A number, or text that spells one. */
    record Numeric(BigDecimal value) implements Ordinal {
        public Numeric {
            value = value.stripTrailingZeros();
        }
    }

    /** Any other text. */
    record Text(String value) implements Ordinal {}

    @Override
    default int compareTo(Ordinal other) {
        if (this instanceof Numeric left && other instanceof Numeric right) {
            return left.value().compareTo(right.value());
        }
        if (this instanceof Text left && other instanceof Text right) {
            return Members.NAME_ORDER.compare(left.value(), right.value());
        }
        return Integer.compare(rank(this), rank(other));
    }

    private static int rank(Ordinal ordinal) {
        if (ordinal instanceof Missing) {
            return 0;
        }
        return ordinal instanceof Numeric ? 1 : 2;
    }
}
