package dev.retcon.local;

import dev.retcon.engine.model.Refusal;
import dev.retcon.kafka.client.BrokerFaults;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.flink.runtime.executiongraph.AccessExecutionGraph;
import org.apache.flink.runtime.executiongraph.AccessExecutionVertex;
import org.apache.flink.runtime.executiongraph.ErrorInfo;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.SerializedThrowable;

/** Finds out why a Flink job failed, and says it in a line. */
final class FlinkFailures {
    private FlinkFailures() {}

    /** The refusal among a failure's causes: Retcon's own, or a broker's. */
    static Optional<Refusal> refusal(Throwable failure) {
        List<Throwable> causes = causes(failure);
        return causes.stream()
                .flatMap(cause -> ExceptionUtils.findThrowable(cause, Refusal.class).stream())
                .findFirst()
                .or(() -> causes.stream()
                        .flatMap(cause -> BrokerFaults.refusal(cause).stream())
                        .findFirst());
    }

    /** The innermost cause, since Flink wraps it in several that say little. */
    static String oneLine(Throwable failure) {
        List<Throwable> causes = causes(failure);
        Throwable root = causes.get(causes.size() - 1);
        String line = (root.getClass().getSimpleName() + ": " + root.getMessage())
                .lines()
                .findFirst()
                .orElseThrow();
        return line.endsWith(".") ? line : line + ".";
    }

    /** The failures of the job and of its tasks after a time, oldest first. */
    static List<ErrorInfo> since(AccessExecutionGraph job, long millis) {
        List<ErrorInfo> failures = new ArrayList<>();
        Optional.ofNullable(job.getFailureInfo()).ifPresent(failures::add);
        for (AccessExecutionVertex task : job.getAllExecutionVertices()) {
            task.getCurrentExecutionAttempt().getFailureInfo().ifPresent(failures::add);
            task.getExecutionHistory().getHistoricalExecutions().forEach(attempt -> attempt.getFailureInfo()
                    .ifPresent(failures::add));
        }
        return failures.stream()
                .filter(failure -> failure.getTimestamp() > millis)
                .sorted(Comparator.comparingLong(ErrorInfo::getTimestamp))
                .toList();
    }

    /** Outermost first, and as they were thrown, where Flink has serialized them. */
    private static List<Throwable> causes(Throwable failure) {
        List<Throwable> causes = new ArrayList<>();
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            cause = SerializedThrowable.get(cause, FlinkFailures.class.getClassLoader());
            causes.add(cause);
        }
        return causes;
    }
}
