package dev.retcon.input.value;

import dev.retcon.engine.model.Reason;

/** The most that a record may hold. Together these bound the memory that one record can take. */
public final class Limits {
    public static final int RECORD_BYTES = 16 << 20;
    public static final int NESTING = 64;
    public static final int FIELDS = 10_000;
    public static final int KEY_BYTES = 4 << 10;
    public static final int DIGITS = 1_000;

    /** In one extract. Every subtask holds them all. */
    public static final int SCOPES = 10_000;

    private Limits() {}

    public static BadRecord passed(String message) {
        return new BadRecord(Reason.OVER_LIMIT, message);
    }

    public static BadRecord tooManyFields(String firstExtra) {
        return passed("there are more than 10,000 fields, from " + BadRecord.show(firstExtra) + " on");
    }

    public static BadRecord nestedTooDeep(String field) {
        return passed("field " + BadRecord.show(field) + " is nested more than 64 deep");
    }
}
