package dev.retcon.local.broker;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import kafka.server.BrokerServer;
import kafka.server.ControllerServer;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.server.Server;
import kafka.server.SharedServer;
import kafka.server.StandardFaultHandlerFactory;
import org.apache.commons.lang3.ThreadUtils;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.properties.MetaPropertiesEnsemble;
import org.apache.kafka.raft.QuorumConfig;
import org.apache.kafka.server.ServerSocketFactory;
import org.apache.kafka.server.util.ShutdownableThread;
import org.slf4j.LoggerFactory;

/** Kafka's controller and broker, put together as {@link KafkaRaftServer} does it, which cannot be given open sockets. */
final class KafkaNode {
    private final ControllerServer controller;
    private final BrokerServer broker;

    KafkaNode(KafkaConfig config, ServerSocketFactory sockets) {
        var stored = KafkaRaftServer.initializeLogDirs(config, LoggerFactory.getLogger(KafkaRaftServer.class), "");
        MetaPropertiesEnsemble folders = stored._1();
        SharedServer shared = new SharedServer(
                config,
                folders,
                Time.SYSTEM,
                Server.initializeMetrics(
                        config, Time.SYSTEM, folders.clusterId().orElseThrow()),
                CompletableFuture.completedFuture(
                        QuorumConfig.parseVoterConnections(config.quorumConfig().voters())),
                List.of(),
                new StandardFaultHandlerFactory(),
                sockets);
        broker = new BrokerServer(shared);
        controller = new ControllerServer(shared, KafkaRaftServer.configSchema(), stored._2());
    }

    /** Returns once the broker serves. */
    void start() {
        try {
            controller.startup();
            broker.startup();
        } catch (RuntimeException e) {
            stop();
            throw e;
        }
    }

    void stop() {
        ScheduledExecutorService waker = Executors.newSingleThreadScheduledExecutor();
        try {
            var unused = waker.scheduleWithFixedDelay(KafkaNode::wakeReaper, 0, 5, TimeUnit.MILLISECONDS);
            // The broker goes first, since it needs the controller to stop in good order.
            broker.shutdown();
            controller.shutdown();
        } finally {
            waker.shutdown();
        }
    }

    /** Kafka waits for this thread, which sleeps for 200 ms at a time and is not woken when it is told to stop. */
    private static void wakeReaper() {
        for (Thread thread : ThreadUtils.findThreadsByName("raft-expiration-reaper")) {
            if (thread instanceof ShutdownableThread reaper && reaper.isShutdownInitiated()) {
                reaper.interrupt();
            }
        }
    }
}
