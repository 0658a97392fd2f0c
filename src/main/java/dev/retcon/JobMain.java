package dev.retcon;

import dev.retcon.commit.Run;
import dev.retcon.config.Job;
import dev.retcon.config.JobFile;
import dev.retcon.job.FlinkOptions;
import dev.retcon.job.Topology;
import dev.retcon.kafka.client.BrokerFaults;
import dev.retcon.model.Refusal;
import dev.retcon.repair.Repair;
import dev.retcon.repair.Report;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** What {@code flink run retcon-job.jar} runs: the job, or its repair. */
public final class JobMain {
    private static final String USAGE =
            "Usage: flink run retcon-job.jar JOB, or flink run retcon-job.jar repair JOB --from SAVEPOINT [--write]";

    private JobMain() {}

    public static void main(String[] args) throws Exception {
        List<String> words = new ArrayList<>(List.of(args));
        if (words.size() == 1) {
            run(read(words.get(0)));
            return;
        }
        boolean write = words.remove("--write");
        int from = words.indexOf("--from");
        if (words.size() != 4 || !words.get(0).equals("repair") || from < 1 || from > 2) {
            throw new Refusal(USAGE);
        }
        repair(read(words.get(from == 1 ? 3 : 1)), words.get(from + 1), write);
    }

    private static void run(Job job) throws Exception {
        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
        env.configure(FlinkOptions.of(job, env.getConfiguration()));
        Topology.wire(env, Run.prepare(job, false));
        env.execute();
    }

    private static void repair(Job job, String state, boolean write) throws Exception {
        BrokerFaults.checkConnection(job.kafka());
        Report report = new Report(System.out::println, System.err::println);
        Repair repair = new Repair(StreamExecutionEnvironment.getExecutionEnvironment(), job, state, report);
        if (write) {
            repair.requireStopped();
            repair.write();
            return;
        }
        repair.list();
        if (report.foundDifferences()) {
            // Flink's client exits with 1 on an exception, and must not be ended from here.
            throw new Refusal("The outputs differ from the state.");
        }
    }

    private static Job read(String path) {
        Job job = JobFile.read(Path.of(path));
        if (job.kafka().broker() == null) {
            throw new Refusal(
                    "A job on a cluster has no embedded broker. Set bootstrap.servers under kafka in " + path + ".");
        }
        return job;
    }
}
