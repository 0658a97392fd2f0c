package dev.retcon.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.config.file.JobFile;
import dev.retcon.local.Broker;
import dev.retcon.reference.Event;
import dev.retcon.reference.Feed;
import dev.retcon.reference.Settings;
import dev.retcon.reference.Watch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.core.fs.AutoCloseableRegistry;
import org.jspecify.annotations.Nullable;

/** One job from its first start, through its faults, to the comparison of its tables with the model's and its state's. */
final class Stage {
    private static final Duration RECOVERY = Duration.ofMinutes(3);

    /** Longer than a Kafka client waits for an answer. */
    private static final Duration LONG_PARTITION = Duration.ofSeconds(35);

    /** An order may come in the midst of a recovery, which the next fault is meant to hit. */
    private static final Duration SWEEP_IS_DUE = Duration.ofSeconds(5);

    private final Venue venue;
    private final Tally tally;
    private final Path jobFile;
    private final Random random;
    private final Settings settings;
    private final long began = System.nanoTime();
    private @Nullable Brokers brokers;
    private Deployment deployment;
    private Feed feed;
    private Watch watch;
    private Editor editor;
    private Pruner pruner;
    private Sweeps sweeps;
    private int probes;
    private int partitions;

    Stage(Venue venue, Path home, Random random, Tally tally) throws IOException {
        this.tally = tally;
        this.venue = venue;
        this.random = random;
        jobFile = Files.createDirectories(home).resolve("job.yaml");
        settings = Load.table(venue.toString());
    }

    void play(List<Fault> faults, boolean withSync) throws Exception {
        try (AutoCloseableRegistry started = new AutoCloseableRegistry()) {
            setUp(started);
            Orders orders = new Orders(jobFile, feed, random, tally);
            try (Load load = new Load(feed, venue, random.nextLong())) {
                awaitOutput();
                try (Mirror mirror = withSync ? new Mirror(jobFile) : null) {
                    suffer(faults, orders, mirror);
                    load.close();
                    watch.awaitTables(feed, RECOVERY);
                    if (mirror != null) {
                        say("compare the copies of sync");
                        mirror.check(feed.model(), tally);
                    }
                }
            }
            say("stop and repair");
            assertThat(deployment.stopAndRepair()).contains("The outputs hold the rows that the state gives.");
            tally.add("records in", feed.sent());
            tally.add("records out, which kept every promise", watch.records());
            tally.add("versions that equal the model's", feed.model().history().size());
            say("passed");
        }
    }

    private void setUp(AutoCloseableRegistry started) throws IOException {
        String kafka = "";
        if (venue.brokers > 0) {
            brokers = new Brokers(jobFile.getParent(), venue.brokers);
            started.registerCloseable(brokers);
            kafka = "kafka: {bootstrap.servers: '" + brokers.relayedAddress() + "'}";
        }
        Files.writeString(
                jobFile, "name: %s\n%s\ntarget_lag: 2s\ntables:\n  customer: %s\n".formatted(venue, kafka, settings));
        // The feed makes the input before the job would, which gives it one partition.
        try (Broker broker = Broker.open(JobFile.read(jobFile), notice -> {})) {
            feed = new Feed(client(), settings);
            started.registerCloseable(feed);
        }
        deployment = venue.deploy(jobFile, random);
        started.registerCloseable(deployment);
        feed.moveTo(this::client);
        editor = new Editor(jobFile, settings, feed, random);
        pruner = new Pruner(jobFile, feed);
        sweeps = new Sweeps(venue + ".commits", this::client);
        watch = new Watch(client(), venue.toString(), "customer", settings, deployment::checkAlive);
        started.registerCloseable(watch);
    }

    private void suffer(List<Fault> faults, Orders orders, @Nullable Mirror mirror) {
        Map<Long, Fault> hits = new LinkedHashMap<>();
        for (int i = 0; i < faults.size(); i++) {
            if (mirror != null && i % 3 == 2) {
                mirror.killAndRestart();
            }
            long ordered = System.currentTimeMillis();
            if (orders.giveOne()) {
                sweeps.awaitOneAfter(ordered, SWEEP_IS_DUE);
            } else {
                // So that faults land anywhere between two checkpoints.
                watch.readFor(Duration.ofMillis(random.nextInt(800)));
            }
            hits.put(strike(faults.get(i), orders), faults.get(i));
            if (i + 1 < faults.size() && canOverlap(faults.get(i), faults.get(i + 1)) && random.nextBoolean()) {
                say("the next fault comes during the recovery");
            } else {
                awaitOutput();
                sweeps.catchUp();
                hits.forEach((time, fault) -> tally.add(fault, sweeps.wasUnderWayAt(time)));
                hits.clear();
            }
        }
    }

    /** A clean stop needs a running job, and a new JobManager needs a checkpoint that is newer than the savepoint. */
    private static boolean canOverlap(Fault first, Fault second) {
        return first != Fault.RESCALE
                && second != Fault.RESCALE
                && second != Fault.REBUILD
                && second != Fault.EDIT
                && second != Fault.KILL_PURGE;
    }

    /** Returns when the job was hit, in epoch milliseconds. */
    private long strike(Fault fault, Orders orders) {
        say(fault.toString());
        String topic = venue + List.of(".in", ".commits", ".customer.history").get(random.nextInt(3));
        // Among three brokers, only some outages last until another leader is chosen.
        Duration outage = Duration.ofMillis(2_000 + random.nextInt(venue.brokers > 1 ? 6_000 : 2_000));
        return switch (fault) {
            case KILL_BROKER -> brokers.killLeaderOf(topic, Duration.ZERO);
            case KILL_LEADER -> brokers.killLeaderOf(topic, outage);
            case PAUSE_BROKER -> brokers.pauseLeaderOf(topic, outage);
            case PARTITION -> brokers.partition(partitions++ % 6 == 1 ? LONG_PARTITION : outage, random.nextBoolean());
            case KILL_EMBEDDED, KILL_PURGE -> strikeEmbedded(fault, orders);
            case EDIT ->
                venue == Venue.LOCAL
                        ? editor.strike(deployment, Fault.KILL_LOCAL_RUN, Fault.KILL_LOCAL_RUN)
                        : editor.strike(deployment, Fault.RESCALE, Fault.KILL_TASK_MANAGER);
            case PRUNE -> {
                long ordered = System.currentTimeMillis();
                pruner.give();
                sweeps.awaitOneAfter(ordered, SWEEP_IS_DUE.multipliedBy(4));
                yield deployment.suffer(Fault.KILL_LOCAL_RUN);
            }
            default -> deployment.suffer(fault);
        };
    }

    private long strikeEmbedded(Fault fault, Orders orders) {
        if (fault == Fault.KILL_PURGE) {
            orders.erase();
        }
        AtomicLong hit = new AtomicLong();
        feed.moveTo(() -> {
            if (fault == Fault.KILL_PURGE) {
                // The promises of a retract log are for its records as they were written.
                watch.awaitTables(feed, RECOVERY);
            }
            hit.set(deployment.suffer(fault));
            return client();
        });
        watch.moveTo(client());
        return hit.get();
    }

    /** It goes past the relays. The embedded broker has another port and password at each start. */
    private Map<String, String> client() {
        if (brokers != null) {
            return Map.of("bootstrap.servers", brokers.address());
        }
        try (Broker broker = Broker.open(JobFile.read(jobFile), notice -> {})) {
            return broker.job().kafka().common();
        }
    }

    /** The job works once a change that is sent now can be read. */
    private void awaitOutput() {
        String probe = "probe " + ++probes + ";";
        String json = "{\"id\":-1,\"t\":%d,\"tier\":\"%s\"}".formatted(1_600_000_000_000L + probes, probe);
        feed.send(new Event(venue + ".in", probes % 2, json));
        watch.awaitCurrent(probe, RECOVERY);
        say("output flows");
    }

    private void say(String news) {
        System.err.printf(
                "%s %4d s  %s%n",
                venue, Duration.ofNanos(System.nanoTime() - began).toSeconds(), news);
    }
}
