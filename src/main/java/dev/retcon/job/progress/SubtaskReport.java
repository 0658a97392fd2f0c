package dev.retcon.job.progress;

/** What one subtask commits about its keys. It adds up with those of the others in the same run. */
public interface SubtaskReport {
    long run();

    /** How many the run has. */
    int subtasks();
}
