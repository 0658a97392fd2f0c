package dev.retcon.chaos;

import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;

/** One node of {@link Brokers}, from the file of its settings. */
final class BrokerNode {
    static final String READY = "The node serves.";

    private static final String CLUSTER = "cmV0Y29uLWNoYW9zLTAwMQ";

    private BrokerNode() {}

    public static void main(String[] args) throws Exception {
        Properties settings = Utils.loadProps(args[0]);
        String data = settings.getProperty("log.dirs");
        new Formatter()
                .setIgnoreFormatted(true)
                .setNodeId(Integer.parseInt(settings.getProperty("node.id")))
                .setClusterId(CLUSTER)
                .setControllerListenerName("CONTROLLER")
                .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
                .setMetadataLogDirectory(data)
                .addDirectory(data)
                .run();
        KafkaRaftServer server = new KafkaRaftServer(new KafkaConfig(settings, false), Time.SYSTEM);
        server.startup();
        System.out.println(READY);
        server.awaitShutdown();
    }
}
