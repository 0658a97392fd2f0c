package dev.retcon.chaos;

/** What can befall a running job. */
enum Fault {
    KILL_TASK_MANAGER("kill -9 of a TaskManager"),
    KILL_JOB_MANAGER("kill -9 of the JobManager"),
    FAIL_OVER("kill -9 of the JobManager under high availability"),
    RESCALE("stop with a savepoint and rescale"),
    KILL_LOCAL_RUN("kill -9 of a local run"),
    REBUILD("kill -9 of a rebuild"),
    EDIT("kill -9 after an edit"),
    PRUNE("kill -9 after a prune"),
    KILL_EMBEDDED("kill -9 of a local run with its embedded broker"),
    KILL_PURGE("kill -9 of a purge while it rewrites a segment"),
    KILL_BROKER("kill -9 of the only broker"),
    KILL_LEADER("kill -9 of a leader among three brokers"),
    PAUSE_BROKER("pause of a broker"),
    PARTITION("network partition between Flink and the brokers");

    private final String label;

    Fault(String label) {
        this.label = label;
    }

    @Override
    public String toString() {
        return label;
    }
}
