package dev.retcon.bench.launch;

import dev.retcon.config.Job;
import dev.retcon.job.Topology;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * Runs the job of whichever Retcon is on the class path: today's, or a release with its own libraries. Two classes had
 * other names in 0.2.0, and are therefore called by reflection.
 */
public final class RetconProcess {
    private static final boolean IS_0_2_0 = Job.class.getResource("JobFile.class") != null;
    private static final String JOB_FILE = IS_0_2_0 ? "dev.retcon.config.JobFile" : "dev.retcon.config.file.JobFile";
    private static final String SUBMISSION = IS_0_2_0 ? "dev.retcon.commit.Run" : "dev.retcon.job.Submission";

    private RetconProcess() {}

    public static void main(String[] args) {
        JobServer.serve((file, checkpoint) -> {
            Job job =
                    (Job) Class.forName(JOB_FILE).getMethod("read", Path.class).invoke(null, file);
            return FlinkJob.start(job, RetconProcess::wire, checkpoint);
        });
    }

    static JobProcess ofToday() throws IOException {
        return new JobProcess(RetconProcess.class, System.getProperty("java.class.path"));
    }

    /** @param folder an unpacked tarball */
    static JobProcess ofRelease(Path folder) throws IOException, URISyntaxException {
        Path benchmark = Path.of(RetconProcess.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        return new JobProcess(RetconProcess.class, folder.resolve("lib") + "/*" + File.pathSeparator + benchmark);
    }

    private static void wire(StreamExecutionEnvironment environment, Job job) {
        try {
            Class<?> submission = Class.forName(SUBMISSION);
            Object prepared =
                    submission.getMethod("prepare", Job.class, boolean.class).invoke(null, job, false);
            Topology.class
                    .getMethod("wire", StreamExecutionEnvironment.class, submission)
                    .invoke(null, environment, prepared);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Could not wire this Retcon's job", e);
        }
    }
}
