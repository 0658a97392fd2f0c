package dev.retcon.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retcon.cluster.FreePort;
import dev.retcon.cluster.JavaProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;

/** A Kafka cluster whose nodes are processes, each a broker and a controller, and come back with their data and address. */
final class Brokers implements AutoCloseable {
    private static final String HOST = "127.0.0.1";

    private final Path folder;
    private final List<Ports> ports;
    private final List<JavaProcess> nodes = new ArrayList<>();
    private final List<Relay> relays;
    private int starts;

    /** A node has a second listener, whose clients it sends to a relay. */
    private record Ports(int client, int controller, int relay, int behindRelay) {}

    /** Every topic has a replica on each node, and needs a majority of them in sync. */
    Brokers(Path folder, int count) {
        this.folder = folder;
        ports = IntStream.range(0, count)
                .mapToObj(node -> new Ports(FreePort.next(), FreePort.next(), FreePort.next(), FreePort.next()))
                .toList();
        relays = ports.stream()
                .map(node -> new Relay(node.relay(), node.behindRelay()))
                .toList();
        IntStream.range(0, count).forEach(node -> nodes.add(start(node)));
        nodes.forEach(Brokers::awaitReady);
    }

    String address() {
        return ports.stream().map(node -> HOST + ":" + node.client()).collect(Collectors.joining(","));
    }

    /** For the job, which a partition cuts off. */
    String relayedAddress() {
        return ports.stream().map(node -> HOST + ":" + node.relay()).collect(Collectors.joining(","));
    }

    /**
     * Lets nothing through the relays for a while. Like the other faults, it returns the epoch millisecond at which it began.
     *
     * @param resets whether the connections are lost in the end
     */
    long partition(Duration outage, boolean resets) {
        relays.forEach(Relay::cut);
        long hit = System.currentTimeMillis();
        LockSupport.parkNanos(outage.toNanos());
        int heldBack = relays.stream().mapToInt(relay -> relay.heal(resets)).sum();
        assertThat(heldBack).as("what the partition has held back").isPositive();
        return hit;
    }

    /** Kills the node that leads the topic's first partition, and starts it again after a while. */
    long killLeaderOf(String topic, Duration absence) {
        int node = leaderOf(topic);
        nodes.get(node).close();
        long hit = System.currentTimeMillis();
        LockSupport.parkNanos(absence.toNanos());
        nodes.set(node, start(node));
        awaitReady(nodes.get(node));
        return hit;
    }

    long pauseLeaderOf(String topic, Duration pause) {
        JavaProcess node = nodes.get(leaderOf(topic));
        node.signal("STOP");
        long hit = System.currentTimeMillis();
        LockSupport.parkNanos(pause.toNanos());
        node.signal("CONT");
        return hit;
    }

    @Override
    public void close() {
        nodes.forEach(JavaProcess::close);
        relays.forEach(Relay::close);
    }

    /** Waits until all replicas are in sync, as a second loss before that may rightly stop a partition. */
    private int leaderOf(String topic) {
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", address()))) {
            return await("the replicas of " + topic)
                    .atMost(Duration.ofMinutes(1))
                    .ignoreExceptions()
                    .until(
                            () -> admin.describeTopics(List.of(topic))
                                    .allTopicNames()
                                    .get()
                                    .get(topic)
                                    .partitions()
                                    .get(0),
                            partition -> partition.leader() != null
                                    && partition.isr().size() == nodes.size())
                    .leader()
                    .id();
        }
    }

    private JavaProcess start(int node) {
        String name = "broker-" + node;
        try {
            Path settings =
                    Files.writeString(folder.resolve(name + ".properties"), settings(node, folder.resolve(name)));
            return JavaProcess.of(BrokerNode.class.getName(), folder.resolve(name + "-" + ++starts + ".out"))
                    .options("-Xmx512m", "-Dretcon.log=" + folder.resolve(name + ".log"))
                    .start(List.of(settings.toString()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String settings(int node, Path data) {
        String voters = IntStream.range(0, ports.size())
                .mapToObj(each -> each + "@" + HOST + ":" + ports.get(each).controller())
                .collect(Collectors.joining(","));
        return """
                process.roles=broker,controller
                node.id=%1$d
                log.dirs=%2$s
                listeners=PLAINTEXT://%3$s:%4$d,CONTROLLER://%3$s:%5$d,RELAYED://%3$s:%9$d
                advertised.listeners=PLAINTEXT://%3$s:%4$d,RELAYED://%3$s:%10$d
                listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,RELAYED:PLAINTEXT
                controller.listener.names=CONTROLLER
                controller.quorum.voters=%6$s
                default.replication.factor=%7$d
                offsets.topic.replication.factor=%7$d
                transaction.state.log.replication.factor=%7$d
                min.insync.replicas=%8$d
                transaction.state.log.min.isr=%8$d
                offsets.topic.num.partitions=3
                transaction.state.log.num.partitions=3
                num.partitions=2
                auto.create.topics.enable=false
                broker.heartbeat.interval.ms=500
                broker.session.timeout.ms=4000
                log.cleaner.dedupe.buffer.size=16777216
                """.formatted(
                        node,
                        data,
                        HOST,
                        ports.get(node).client(),
                        ports.get(node).controller(),
                        voters,
                        ports.size(),
                        ports.size() / 2 + 1,
                        ports.get(node).behindRelay(),
                        ports.get(node).relay());
    }

    private static void awaitReady(JavaProcess node) {
        await("a broker")
                .atMost(Duration.ofMinutes(2))
                .failFast("A broker ended", () -> !node.isAlive())
                .until(() -> node.output().contains(BrokerNode.READY));
    }
}
