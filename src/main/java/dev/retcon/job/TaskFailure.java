package dev.retcon.job;

import dev.retcon.engine.model.Refusal;
import org.apache.flink.util.ExceptionUtils;

/** Finds out why a job failed. Flink wraps a task's exception several times, and sends it to the client serialized. */
public final class TaskFailure {
    private TaskFailure() {}

    /** The {@link Refusal} that a task threw, or else the failure as it is. */
    public static Exception unwrap(Exception failure) {
        return ExceptionUtils.findSerializedThrowable(failure, Refusal.class, TaskFailure.class.getClassLoader())
                .map(Exception.class::cast)
                .orElse(failure);
    }
}
