package dev.retcon.testkit;

import dev.retcon.local.broker.EmbeddedBroker;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * The embedded broker as a process of its own: {@code BrokerProcess FOLDER PORT [SETTING=VALUE...]}. It prints
 * {@code ready ADDRESS} once it serves, and runs until it is stopped.
 */
public final class BrokerProcess {
    private BrokerProcess() {}

    public static void main(String[] args) throws InterruptedException {
        Map<String, String> extra = new HashMap<>();
        for (int i = 2; i < args.length; i++) {
            String[] setting = args[i].split("=", 2);
            extra.put(setting[0], setting[1]);
        }
        EmbeddedBroker broker = EmbeddedBroker.start(Path.of(args[0]), Integer.parseInt(args[1]), extra);
        Runtime.getRuntime().addShutdownHook(new Thread(broker::close));
        System.out.println("ready " + broker.address());
        Thread.currentThread().join();
    }
}
