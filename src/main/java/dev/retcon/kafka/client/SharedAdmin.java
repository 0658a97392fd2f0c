package dev.retcon.kafka.client;

import dev.retcon.config.KafkaSettings;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ForwardingAdmin;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * One admin client for all of a process's questions to a broker. A command has a dozen, and connecting takes longer than any
 * of them. It logs in with the secrets that it was made with, so it suits only a broker whose login cannot change.
 */
public final class SharedAdmin extends ForwardingAdmin {
    private static final Map<Map<String, String>, SharedAdmin> OPEN = new ConcurrentHashMap<>();

    private final Map<String, String> settings;

    private SharedAdmin(KafkaSettings kafka) {
        super(Utils.propsToMap(Clients.adminProperties(kafka)));
        settings = kafka.common();
    }

    /** {@link Clients#admin} gives this client for these settings, until the result is run. */
    public static Runnable share(KafkaSettings kafka) {
        SharedAdmin admin = new SharedAdmin(kafka);
        OPEN.put(admin.settings, admin);
        return admin::release;
    }

    static @Nullable Admin find(KafkaSettings kafka) {
        return OPEN.get(kafka.common());
    }

    /** It stays open for the next question. */
    @Override
    public void close(Duration timeout) {}

    private void release() {
        OPEN.remove(settings);
        super.close(Duration.ZERO);
    }
}
