package dev.retcon.job.progress;

import dev.retcon.engine.model.LogPlace;

/**
 * An extract whose rows the job has begun to read in one partition, and whose closing record has not come there yet.
 *
 * @param taken the time at which it was taken, as its records spell it
 * @param row one of those rows
 */
public record OpenExtract(String table, String taken, LogPlace row) {
    /** The most characters that {@code taken} can have. Longer text is no time, and is kept out of the commits topic. */
    public static final int LONGEST_TIME = 200;
}
