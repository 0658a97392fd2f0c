package dev.retcon.sync;

/** A topic cannot be copied as it is now, and may be once more has been written. */
public final class NotReady extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private static final String REBUILD = " Run `retcon rebuild JOB --write`, or undo the edit of the job file.";

    NotReady(String message) {
        super(message);
    }

    public static NotReady misfit(String topic) {
        return new NotReady("Rows of " + topic + " do not fit the types in the job file." + REBUILD);
    }

    public static NotReady overlap(String topic, String table) {
        return new NotReady("Versions in " + topic + " overlap, so " + table + " stays as it is. That passes when a"
                + " repair or a rebuild has ended. If none is under way, run `retcon repair JOB --write`.");
    }

    static NotReady outOfLine(String finding) {
        return new NotReady(finding + REBUILD);
    }

    static NotReady missing(String topic) {
        return new NotReady("There is no topic " + topic + " yet. `retcon run` makes it.");
    }
}
