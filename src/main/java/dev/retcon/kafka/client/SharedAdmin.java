package dev.retcon.kafka.client;

import dev.retcon.config.KafkaSettings;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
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
    /** By the settings that they are for. Each is empty until the first question, whose asker reports a faulty setting. */
    private static final Map<Map<String, String>, Optional<SharedAdmin>> SHARED = new ConcurrentHashMap<>();

    private SharedAdmin(KafkaSettings kafka) {
        super(Utils.propsToMap(Clients.adminProperties(kafka)));
    }

    /** Makes {@link Clients#admin} give one client for these settings, until the result is run. */
    public static Runnable share(KafkaSettings kafka) {
        SHARED.put(kafka.common(), Optional.empty());
        return () -> Objects.requireNonNullElse(SHARED.remove(kafka.common()), Optional.<SharedAdmin>empty())
                .ifPresent(SharedAdmin::release);
    }

    static @Nullable Admin find(KafkaSettings kafka) {
        Optional<SharedAdmin> shared = SHARED.computeIfPresent(
                kafka.common(), (settings, made) -> made.or(() -> Optional.of(new SharedAdmin(kafka))));
        return shared == null ? null : shared.orElseThrow();
    }

    /** It stays open for the next question. */
    @Override
    public void close(Duration timeout) {}

    private void release() {
        super.close(Duration.ZERO);
    }
}
