package dev.retcon.cluster;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A session cluster of one JobManager and two TaskManagers, each a process, tuned to notice a fault in seconds. */
public final class FlinkCluster implements AutoCloseable {
    /** Failsafe and bin/chaos both run in the checkout, after packaging. */
    public static final String JOB_JAR = "target/retcon-job.jar";

    static final Duration PATIENCE = Duration.ofMinutes(2);

    private static final Pattern SUBMITTED = Pattern.compile("submitted with JobID (\\w+)");

    private final FlinkDistribution flink;
    private final FlinkRest rest;
    private final Map<String, JavaProcess> taskManagers = new TreeMap<>();
    private final List<JavaProcess> clients = new ArrayList<>();
    private JavaProcess jobManager;
    private int taskManagerStarts;

    /**
     * Starts the processes and does not wait for them.
     *
     * @param options Flink's; addresses, ports and memory sizes are overruled
     * @param environment of the client alone
     */
    public FlinkCluster(Path folder, Map<String, String> options, Map<String, String> environment) {
        int restPort = FreePort.next();
        Map<String, String> configuration = new TreeMap<>(quickRecovery());
        configuration.putAll(options);
        configuration.keySet().removeIf(option -> option.contains(".memory."));
        configuration.putAll(memory());
        configuration.putAll(network(restPort));
        flink = new FlinkDistribution(folder, configuration, environment);
        rest = new FlinkRest(restPort);
        jobManager = flink.jobManager();
        startTaskManager();
        startTaskManager();
    }

    /** Starts {@code flink run} with these arguments. */
    public JavaProcess run(List<String> arguments) {
        await("the JobManager")
                .atMost(PATIENCE)
                .failFast(() -> !jobManager.isAlive())
                .ignoreExceptionsInstanceOf(UncheckedIOException.class)
                .until(() -> rest.get("/overview").has("taskmanagers"));
        List<String> command = new ArrayList<>(List.of("run"));
        command.addAll(arguments);
        JavaProcess client = flink.client(command);
        clients.add(client);
        return client;
    }

    /** Waits until a client has submitted its job. */
    public FlinkJob jobOf(JavaProcess client) {
        await("the client")
                .atMost(PATIENCE)
                .until(() ->
                        !client.isAlive() || SUBMITTED.matcher(client.output()).find());
        Matcher submitted = SUBMITTED.matcher(client.output());
        if (!submitted.find()) {
            throw new AssertionError("No job was submitted:\n" + client.output());
        }
        return new FlinkJob(rest, submitted.group(1));
    }

    /** Kills one that runs tasks, if any does, and starts another. */
    public void replaceTaskManager() {
        Optional<String> busy = rest.get("/taskmanagers")
                .path("taskmanagers")
                .valueStream()
                .filter(FlinkCluster::isBusy)
                .map(taskManager -> taskManager.path("id").asText())
                .filter(taskManagers::containsKey)
                .findFirst();
        taskManagers
                .remove(busy.orElse(taskManagers.keySet().iterator().next()))
                .close();
        startTaskManager();
    }

    /** Without high availability, the new one knows no job. */
    public void replaceJobManager() {
        jobManager.close();
        jobManager = flink.jobManager();
    }

    void whileJobManagerIsPaused(Runnable action) {
        jobManager.signal("STOP");
        try {
            action.run();
        } finally {
            jobManager.signal("CONT");
        }
    }

    @Override
    public void close() {
        clients.forEach(JavaProcess::close);
        taskManagers.values().forEach(JavaProcess::close);
        jobManager.close();
    }

    private static boolean isBusy(JsonNode taskManager) {
        return taskManager.path("freeSlots").asInt()
                < taskManager.path("slotsNumber").asInt();
    }

    private void startTaskManager() {
        String id = "taskmanager-" + ++taskManagerStarts;
        taskManagers.put(id, flink.taskManager(id));
    }

    private static Map<String, String> network(int restPort) {
        Map<String, String> options = new HashMap<>();
        for (String option : List.of(
                "jobmanager.rpc.address",
                "jobmanager.bind-host",
                "taskmanager.host",
                "taskmanager.bind-host",
                "rest.address",
                "rest.bind-address")) {
            options.put(option, "127.0.0.1");
        }
        options.put("jobmanager.rpc.port", Integer.toString(FreePort.next()));
        options.put("rest.port", Integer.toString(restPort));
        return options;
    }

    /** Flink's start scripts would work these out. */
    private static Map<String, String> memory() {
        return Map.ofEntries(
                Map.entry("taskmanager.cpu.cores", "2"),
                Map.entry("taskmanager.memory.framework.heap.size", "128m"),
                Map.entry("taskmanager.memory.framework.off-heap.size", "128m"),
                Map.entry("taskmanager.memory.task.heap.size", "640m"),
                Map.entry("taskmanager.memory.task.off-heap.size", "0m"),
                Map.entry("taskmanager.memory.managed.size", "256m"),
                Map.entry("taskmanager.memory.network.min", "128m"),
                Map.entry("taskmanager.memory.network.max", "128m"),
                Map.entry("taskmanager.memory.jvm-metaspace.size", "256m"),
                Map.entry("taskmanager.memory.jvm-overhead.min", "192m"),
                Map.entry("taskmanager.memory.jvm-overhead.max", "192m"));
    }

    private static Map<String, String> quickRecovery() {
        return Map.ofEntries(
                Map.entry("taskmanager.numberOfTaskSlots", "2"),
                Map.entry("taskmanager.load-balance.mode", "SLOTS"),
                Map.entry("taskmanager.slot.timeout", "5s"),
                Map.entry("heartbeat.interval", "500ms"),
                Map.entry("heartbeat.timeout", "20s"),
                Map.entry("cluster.registration.max-timeout", "1s"),
                Map.entry("cluster.registration.error-delay", "500ms"),
                Map.entry("cluster.registration.refused-registration-delay", "500ms"),
                Map.entry("restart-strategy.type", "fixed-delay"),
                Map.entry("restart-strategy.fixed-delay.attempts", "1000"),
                Map.entry("restart-strategy.fixed-delay.delay", "500ms"),
                Map.entry("metrics.fetcher.update-interval", "200ms"),
                Map.entry("web.refresh-interval", "200"));
    }
}
