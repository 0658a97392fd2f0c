package dev.retcon.job.progress;

/**
 * How far an input has been read in one partition, with all its effects committed.
 *
 * @param offset the next one to read
 * @param run the run that reported it; each run reports every partition anew, as it may have started from older state
 */
public record ReadOffset(long offset, long run) {}
