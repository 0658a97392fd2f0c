package dev.retcon.bench.commands;

import dev.retcon.cli.console.ExitCode;

/** The commands, in the order in which a job goes through them. */
enum Step {
    INIT("`init`", "init " + TimedJob.ALL, "key: [id]"),
    LOAD("`load` of all keys", "load job.yaml " + TimedJob.ALL, "Load id"),
    RUN("`run --once` of all keys", "run job.yaml --once", " 0 rejected"),
    SHOW_CURRENT("`show --current`", "show job.yaml --current", "u1@example.com"),
    SHOW_KEY("`show --key`", "show job.yaml --key c1", "u1@example.com"),
    EXPLAIN("`explain`", "explain job.yaml --key c1", TimedJob.ALL),
    STATUS("`status`", "status job.yaml", "customers"),
    CHECK("`check`", "check job.yaml", "no faults"),
    ERASE("`erase`", "erase job.yaml --key c1", "Add --write"),
    UNDO("`undo` with a mistyped name", "undo job.yaml --file mistyped.csv", "There is no load"),
    REPAIR("`repair`", "repair job.yaml", "The outputs hold the rows"),
    REBUILD("`rebuild`", "rebuild job.yaml", "The outputs hold the rows"),
    LOAD_FEW("`load` of a few records", "load job.yaml " + TimedJob.FEW, "Sent 3 records"),
    RUN_FEW("`run --once` of a few records", "run job.yaml --once", "3 records read"),
    KNOWN_AT("`show --known-at`", "show job.yaml --known-at now", "u1@example.com"),
    ICEBERG("The first `sync` to Iceberg", "sync job.yaml --to iceberg:lake --once", "customer_history"),
    AUDIT(
            "`sync --audit`, which adds the audit table",
            "sync job.yaml --to iceberg:lake --once --audit",
            "customer_audit"),
    EDIT("`run --once` with an edit's sweep", "run job.yaml --once", "Done: 0 records read"),
    PURGE("`run --once` with an erase and its purge", "run job.yaml --once", "Purging the embedded broker"),
    PRUNE_ORDER("`prune --write`", "prune job.yaml --before 2024-12-01 --write", "order"),
    PRUNE("`run --once` with that prune and its purge", "run job.yaml --once", "Purging the embedded broker");

    final String title;
    final String arguments;

    /** What the command prints if it has done its work. */
    final String proof;

    Step(String title, String arguments, String proof) {
        this.title = title;
        this.arguments = arguments;
        this.proof = proof;
    }

    int exitCode() {
        return this == UNDO ? ExitCode.FAILED : ExitCode.DONE;
    }
}
