package dev.retcon.local.broker;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The login of a state folder's broker. Each start makes a new one, since a client sends it to whoever listens on the
 * port, and after a stop that can be anyone.
 */
public final class BrokerLogin {
    private static final String PROTOCOL = "SASL_PLAINTEXT";
    private static final String MECHANISM = "PLAIN";

    private final String secret = Secrets.fresh();

    /** The settings that make each of the broker's three listeners require this login. */
    Map<String, String> brokerSettings() {
        Map<String, String> settings = new HashMap<>();
        for (String listener : EmbeddedBroker.LISTENERS) {
            settings.put(
                    "listener.name." + listener.toLowerCase(Locale.ROOT) + ".plain.sasl.jaas.config",
                    login() + " user_retcon=\"" + secret + "\";");
        }
        settings.put("listener.security.protocol.map", EmbeddedBroker.protocolMap(PROTOCOL));
        settings.put("sasl.enabled.mechanisms", MECHANISM);
        settings.put("sasl.mechanism.inter.broker.protocol", MECHANISM);
        settings.put("sasl.mechanism.controller.protocol", MECHANISM);
        return settings;
    }

    /** The login as the text of a file for Kafka's {@code --command-config}. */
    public String clientFile(String address) {
        return String.join(
                "\n",
                "bootstrap.servers=" + address,
                "security.protocol=" + PROTOCOL,
                "sasl.mechanism=" + MECHANISM,
                "sasl.jaas.config=" + login() + ";");
    }

    public static Map<String, String> parse(String clientFile) {
        return clientFile
                .lines()
                .map(line -> line.split("=", 2))
                .filter(parts -> parts.length == 2)
                .collect(Collectors.toMap(parts -> parts[0], parts -> parts[1]));
    }

    private String login() {
        return "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"retcon\" password=\""
                + secret + "\"";
    }
}
