package dev.retcon.job.progress;

import dev.retcon.engine.model.LogPlace;

/**
 * An extract of which the job has read rows in one partition, and no record that closes it.
 *
 * @param taken as its records spell it
 * @param row one of those rows
 */
public record OpenExtract(String table, String taken, LogPlace row) {
    /** No longer text is a time. */
    public static final int LONGEST_TIME = 200;
}
