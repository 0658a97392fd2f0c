package dev.retcon.local.broker;

import dev.retcon.kafka.client.TopicUse;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import kafka.server.KafkaConfig;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;

/** A real Kafka broker of one node in this process, on the loopback address. Its folder holds no port and no path. */
public final class EmbeddedBroker implements AutoCloseable {
    public static final String LOOPBACK = "127.0.0.1";

    /**
     * How long the transaction of a killed run waits for the next run to commit it. It must not exceed the time for which
     * the broker remembers transactional ids, because the next run finds the transaction by the ids next to its own.
     */
    public static final Duration TRANSACTION_TIMEOUT = Duration.ofDays(7);

    private static final int NODE = 1;
    private static final String CONTROLLER_LISTENER = "CONTROLLER";

    static final List<String> LISTENERS = List.of("CLIENT", "INTERNAL", CONTROLLER_LISTENER);

    private final KafkaNode node;
    private final int port;

    private EmbeddedBroker(KafkaNode node, int port) {
        this.node = node;
        this.port = port;
    }

    /** Starts the broker of a state folder. It may hold the only copy of personal data, so it needs a login and flushes. */
    public static EmbeddedBroker start(Path folder, BrokerLogin login, int port) {
        Map<String, String> settings = new HashMap<>(login.brokerSettings());
        // With no replica, only the disk keeps what the broker has acknowledged through a power cut.
        settings.put("log.flush.interval.messages", "1");
        // As the broker's default, this also holds for the topics of earlier releases.
        settings.put("log.cleaner.max.compaction.lag.ms", String.valueOf(TopicUse.COMPACTION_LAG.toMillis()));
        return start(folder, port, settings);
    }

    /**
     * Starts a broker, by default without a login, on the data in a folder, or on a new folder, and returns once it serves.
     *
     * @param port for clients, or 0 for any that is free
     * @param extra broker settings that win over Retcon's
     */
    public static EmbeddedBroker start(Path folder, int port, Map<String, String> extra) {
        Path data = folder.toAbsolutePath();
        if (!Files.exists(data.resolve("meta.properties"))) {
            format(data);
        }
        try (HeldPorts held = new HeldPorts()) {
            Ports ports = new Ports(held.hold(port), held.hold(0), held.hold(0));
            Map<String, Object> settings = new HashMap<>(tuning());
            settings.putAll(network(ports));
            // As a list, or a comma in the path would split it.
            settings.put("log.dirs", List.of(data.toString()));
            settings.putAll(extra);
            KafkaNode node = new KafkaNode(new KafkaConfig(settings, false), held);
            node.start();
            return new EmbeddedBroker(node, ports.client());
        }
    }

    /** The value for {@code bootstrap.servers}. */
    public String address() {
        return LOOPBACK + ":" + port;
    }

    public int port() {
        return port;
    }

    @Override
    public void close() {
        node.stop();
    }

    static String protocolMap(String protocol) {
        return LISTENERS.stream().map(listener -> listener + ":" + protocol).collect(Collectors.joining(","));
    }

    private static void format(Path data) {
        Formatter formatter = new Formatter()
                .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8))
                .setNodeId(NODE)
                .setClusterId(Uuid.randomUuid().toString())
                .setControllerListenerName(CONTROLLER_LISTENER)
                .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
                .setMetadataLogDirectory(data.toString())
                .addDirectory(data.toString());
        try {
            formatter.run();
        } catch (Exception e) {
            throw new IllegalStateException("Cannot set up the embedded broker in " + data, e);
        }
    }

    /** The broker talks to itself on a listener of its own, so that the clients' one can be secured alone. */
    private static Map<String, String> network(Ports ports) {
        String brokers =
                "CLIENT://%1$s:%2$s,INTERNAL://%1$s:%3$s".formatted(LOOPBACK, ports.client(), ports.internal());
        String controller = LOOPBACK + ":" + ports.controller();
        return Map.ofEntries(
                Map.entry("process.roles", "broker,controller"),
                Map.entry("node.id", String.valueOf(NODE)),
                Map.entry("listeners", brokers + "," + CONTROLLER_LISTENER + "://" + controller),
                Map.entry("advertised.listeners", brokers),
                Map.entry("listener.security.protocol.map", protocolMap("PLAINTEXT")),
                Map.entry("inter.broker.listener.name", "INTERNAL"),
                Map.entry("controller.listener.names", CONTROLLER_LISTENER),
                Map.entry("controller.quorum.voters", NODE + "@" + controller));
    }

    private static Map<String, String> tuning() {
        Map<String, String> settings = new HashMap<>();
        for (String internal : List.of("offsets.topic", "transaction.state.log")) {
            settings.put(internal + ".replication.factor", "1");
            settings.put(internal + ".num.partitions", "1");
            // A start reads these topics, and their newest segment is never compacted, so small segments keep starts
            // quick.
            settings.put(internal + ".segment.bytes", String.valueOf(4 << 20));
        }
        settings.put("transaction.state.log.min.isr", "1");
        settings.put("transaction.max.timeout.ms", String.valueOf(TRANSACTION_TIMEOUT.toMillis()));
        settings.put("auto.create.topics.enable", "false");
        settings.put("num.partitions", "2");
        settings.put("group.initial.rebalance.delay.ms", "0");

        // Nobody administers this broker, so it takes the largest records, and keeps what may be their only copy.
        settings.put("message.max.bytes", String.valueOf(32 << 20));
        settings.put("log.retention.ms", "-1");
        settings.put("offsets.retention.minutes", String.valueOf(Integer.MAX_VALUE));
        settings.put("log.segment.bytes", String.valueOf(128 << 20));

        // A start takes a few heartbeats; after a kill it also waits out the session of the broker that was killed.
        settings.put("broker.heartbeat.interval.ms", "100");
        settings.put("broker.session.timeout.ms", "3000");
        settings.put("controller.quorum.append.linger.ms", "1");
        settings.put("metadata.max.idle.interval.ms", "0");

        settings.put("log.cleaner.dedupe.buffer.size", String.valueOf(16 << 20));
        settings.put("log.index.size.max.bytes", String.valueOf(1 << 20));
        // Registering each metric with JMX would slow every start and stop.
        settings.put("metric.reporters", "");
        settings.put("num.network.threads", "2");
        settings.put("num.io.threads", "4");
        settings.put("background.threads", "2");
        return settings;
    }

    private record Ports(int client, int internal, int controller) {}
}
