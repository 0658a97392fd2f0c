package dev.retcon.config.secret;

import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.apache.kafka.common.config.ConfigData;
import org.apache.kafka.common.config.provider.DirectoryConfigProvider;

/**
 * Kafka's provider of one secret for each file, without the line break that {@code echo} and editors end a file with.
 * Kafka would keep it, which breaks a quoted value in a JAAS line and makes any other password wrong.
 */
public final class SecretFiles extends DirectoryConfigProvider {
    /** Takes the place of Kafka's own. */
    public static void applyTo(Properties client) {
        client.replaceAll((name, value) ->
                value.equals(DirectoryConfigProvider.class.getName()) ? SecretFiles.class.getName() : value);
    }

    @Override
    public ConfigData get(String folder, Set<String> files) {
        Map<String, String> secrets = new HashMap<>(super.get(folder, files).data());
        secrets.replaceAll((file, secret) -> secret.replaceFirst("\\r?\\n\\z", ""));
        return new ConfigData(secrets);
    }
}
