package dev.retcon.local;

import dev.retcon.config.Job;
import dev.retcon.config.KafkaSettings;
import dev.retcon.engine.model.Refusal;
import dev.retcon.kafka.client.BrokerFaults;
import dev.retcon.kafka.client.SharedAdmin;
import dev.retcon.local.broker.EmbeddedBroker;
import java.io.File;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.jspecify.annotations.Nullable;

/** The broker of a job, for as long as a command needs it: the one that its job file names, or else the embedded one. */
public final class Broker implements AutoCloseable {
    private final Job job;
    private final BrokerFolder.@Nullable Host host;
    private final Runnable release;

    private Broker(Job job, BrokerFolder.@Nullable Host host, Runnable release) {
        this.host = host;
        this.job = job;
        this.release = release;
    }

    /**
     * Checks the connection to the job's own broker, or joins its running embedded one, or starts that.
     *
     * @param notices is told if the state folder is new, or if closing has to wait for other commands
     */
    public static Broker open(Job job, Consumer<String> notices) {
        return isEmbedded(job) ? embedded(job, new BrokerFolder(job, notices).joinOrHost()) : own(job);
    }

    /**
     * For a command that runs long. It waits for its turn to host the embedded broker, because a command that hosts it
     * cannot end before its guests.
     */
    public static Broker host(Job job, Consumer<String> notices, BooleanSupplier givenUp) {
        return isEmbedded(job) ? embedded(job, new BrokerFolder(job, notices).host(givenUp)) : own(job);
    }

    /** Opens the broker for one piece of work, which gets the job as {@link #job} gives it. Broker errors become refusals. */
    public static <T> T use(Job job, Consumer<String> notices, Function<Job, T> work) {
        try (Broker broker = open(job, notices)) {
            return BrokerFaults.guard(broker.job.kafka(), () -> work.apply(broker.job));
        }
    }

    /** Refuses a job that {@link #isUnused}, for a command that needs its topics. */
    public static void requireUsed(Job job) {
        if (isUnused(job)) {
            throw new Refusal(nothingYet(job));
        }
    }

    /** What to say of a job that {@link #isUnused}. */
    public static String nothingYet(Job job) {
        return "Nothing has been loaded or run yet in " + job.stateDir()
                + ". Send records with `retcon load`, and start the job with `retcon run`.";
    }

    public static boolean isEmbedded(Job job) {
        return job.kafka().broker() == null;
    }

    /** Whether the job has an embedded broker that has never been started, and so has no topics. */
    public static boolean isUnused(Job job) {
        return isEmbedded(job) && !StateFolder.hasBroker(job);
    }

    /** The Kafka client file with which other programs reach the job's embedded broker while it runs. */
    public static Path clientFile(Job job) {
        return Path.of(job.stateDir(), StateFolder.BROKER, BrokerFolder.CLIENT_FILE);
    }

    /** The sizes of the embedded broker's log files for these topics. They show new records without starting the broker. */
    public static Map<String, Long> logSizes(Job job, List<String> topics) {
        Map<String, Long> sizes = new HashMap<>();
        for (File partition : filesIn(data(job).toFile())) {
            if (topics.contains(StringUtils.substringBeforeLast(partition.getName(), "-"))) {
                filesIn(partition).stream()
                        .filter(file -> file.getName().endsWith(".log"))
                        .forEach(segment -> sizes.put(segment.getPath(), segment.length()));
            }
        }
        return sizes;
    }

    /** The job, with a broker that can be reached. */
    public Job job() {
        return job;
    }

    @Override
    public void close() {
        release.run();
    }

    /** Whether this process runs the broker. */
    boolean isHosted() {
        return host != null;
    }

    /** Stops the hosted broker for some work on its files, and starts it again. */
    void whileDown(Runnable work) {
        Objects.requireNonNull(host).whileDown(work);
    }

    /** The folder of the embedded broker's logs. */
    static Path data(Job job) {
        return Path.of(job.stateDir(), StateFolder.BROKER, BrokerFolder.DATA);
    }

    private static List<File> filesIn(File folder) {
        File[] files = folder.listFiles();
        return files == null ? List.of() : List.of(files);
    }

    private static Broker own(Job job) {
        BrokerFaults.checkConnection(job.kafka());
        return new Broker(job, null, () -> {});
    }

    private static Broker embedded(Job job, BrokerFolder.Stay stay) {
        KafkaSettings kafka = job.kafka().with(stay.clientSettings());
        Map<String, String> producer = new HashMap<>(kafka.producer());
        if (!kafka.common().containsKey(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG)) {
            producer.putIfAbsent(
                    ProducerConfig.TRANSACTION_TIMEOUT_CONFIG,
                    String.valueOf(EmbeddedBroker.TRANSACTION_TIMEOUT.toMillis()));
        }
        Job reachable = job.withKafka(new KafkaSettings(kafka.common(), kafka.consumer(), Map.copyOf(producer)));
        if (stay.host() == null) {
            return new Broker(reachable, null, stay.leave());
        }
        Runnable unshare = SharedAdmin.share(reachable.kafka());
        return new Broker(reachable, stay.host(), () -> {
            unshare.run();
            stay.leave().run();
        });
    }
}
