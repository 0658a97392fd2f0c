package dev.retcon.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.cluster.KillableBroker;
import dev.retcon.reference.Event;
import dev.retcon.reference.Feed;
import dev.retcon.reference.Settings;
import dev.retcon.reference.Watch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

/** One job from its first start, through its faults, to the comparison of its tables with the model's and its state's. */
final class Stage {
    private static final Duration RECOVERY = Duration.ofMinutes(2);

    private final String name;
    private final KillableBroker broker;
    private final Random random;
    private final Settings settings;
    private final long began = System.nanoTime();
    private int probes;

    Stage(String name, KillableBroker broker, Random random) {
        this.name = name;
        this.broker = broker;
        this.random = random;
        settings = Settings.standard(name + ".in");
    }

    /** Returns a line that says how much was checked. */
    String play(Path folder, Function<Path, Deployment> deploy, List<Fault> faults) throws IOException {
        Path jobFile = Files.createDirectories(folder.resolve(name)).resolve("job.yaml");
        Files.writeString(jobFile, """
                name: %s
                kafka: {bootstrap.servers: "%s"}
                target_lag: 2s
                tables:
                  customer: %s
                """.formatted(name, broker.address(), settings));
        try (Feed feed = new Feed(broker.address(), settings);
                Deployment deployment = deploy.apply(jobFile);
                Watch watch = new Watch(broker.address(), name, "customer", settings, deployment::checkAlive)) {
            try (Load load = new Load(feed, settings, random.nextLong())) {
                awaitOutput(feed, watch);
                for (int i = 0; i < faults.size(); i++) {
                    // So that faults land anywhere between two checkpoints.
                    watch.readFor(Duration.ofMillis(random.nextInt(1_500)));
                    strike(faults.get(i), deployment);
                    if (i + 1 < faults.size() && canOverlap(faults.get(i), faults.get(i + 1)) && random.nextBoolean()) {
                        say("the next fault comes during the recovery");
                    } else {
                        awaitOutput(feed, watch);
                    }
                }
            }
            watch.awaitTables(feed, RECOVERY);
            say("stop and repair");
            assertThat(deployment.stopAndRepair()).contains("The outputs hold the rows that the state gives.");
            return "%s: %,d records in; %,d out, which kept every promise; all %,d versions are the model's; nothing to repair"
                    .formatted(
                            name,
                            feed.sent(),
                            watch.records(),
                            feed.model().history().size());
        }
    }

    /** A savepoint needs a running job, and a new JobManager needs a checkpoint that is newer than the savepoint. */
    private static boolean canOverlap(Fault first, Fault second) {
        return first != Fault.RESCALE && second != Fault.RESCALE;
    }

    private void strike(Fault fault, Deployment deployment) {
        say(fault.toString());
        switch (fault) {
            case KILL_BROKER -> broker.killAndRestart();
            case PAUSE_BROKER -> {
                broker.pause();
                LockSupport.parkNanos(
                        Duration.ofMillis(2_000 + random.nextInt(6_000)).toNanos());
                broker.resume();
            }
            default -> deployment.suffer(fault);
        }
    }

    /** The job works once a change that is sent now can be read. */
    private void awaitOutput(Feed feed, Watch watch) {
        String probe = "probe " + ++probes + ";";
        String json = "{\"id\":\"probe\",\"t\":%d,\"tier\":\"%s\"}".formatted(1_600_000_000_000L + probes, probe);
        feed.send(new Event(name + ".in", probes % 2, json));
        watch.awaitCurrent(probe, RECOVERY);
        say("output flows");
    }

    private void say(String news) {
        System.err.printf(
                "%s %4d s  %s%n",
                name, Duration.ofNanos(System.nanoTime() - began).toSeconds(), news);
    }
}
