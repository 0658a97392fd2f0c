package dev.retcon.chaos;

/** What can befall a running job. */
enum Fault {
    KILL_TASK_MANAGER("kill -9 of a TaskManager"),
    KILL_JOB_MANAGER("kill -9 of the JobManager"),
    RESCALE("stop with a savepoint and rescale"),
    KILL_LOCAL_RUN("kill -9 of a local run"),
    KILL_BROKER("kill -9 of the broker"),
    PAUSE_BROKER("pause of the broker");

    private final String label;

    Fault(String label) {
        this.label = label;
    }

    @Override
    public String toString() {
        return label;
    }
}
