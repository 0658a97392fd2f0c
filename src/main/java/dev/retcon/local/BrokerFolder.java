package dev.retcon.local;

import dev.retcon.config.Job;
import dev.retcon.engine.model.Refusal;
import dev.retcon.local.broker.BrokerLogin;
import dev.retcon.local.broker.EmbeddedBroker;
import dev.retcon.local.shortage.FullDisk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Lets the commands of one job share its embedded broker. One process is the host and runs it; the others are guests.
 *
 * <pre>
 * door.lock   held while anyone comes or goes, so nobody meets a broker that is starting or stopping
 * host.lock   held by the host
 * guests/ID   held by a guest; the host does not stop the broker while there is one
 * address     where the host's broker listens
 * client.properties  the same with the login, for any Kafka client
 * purge.json  how far the topics are purged, and purge-draft, a segment that a purge is writing
 * data/       Kafka's own
 * </pre>
 */
final class BrokerFolder {
    static final String CLIENT_FILE = "client.properties";

    static final String DATA = "data";

    private static final long RETRY_MILLIS = 100;

    private final Path folder;
    private final Path guests;
    private final Consumer<String> notices;

    /**
     * One command's use of the broker.
     *
     * @param host null for a guest
     */
    record Stay(
            Map<String, String> clientSettings, @Nullable Host host, Runnable leave) {}

    /** The broker that this process runs. */
    final class Host {
        private final BrokerLogin login = new BrokerLogin();
        private EmbeddedBroker broker = start(0);

        /** The broker comes back on its port and with its login, so its guests and other clients only have to retry. */
        void whileDown(Runnable work) {
            atDoor(() -> {
                broker.close();
                try {
                    work.run();
                } finally {
                    broker = start(broker.port());
                }
                return broker;
            });
        }

        private EmbeddedBroker start(int port) {
            return EmbeddedBroker.start(folder.resolve(DATA), login, port);
        }
    }

    BrokerFolder(Job job, Consumer<String> notices) {
        this.folder = StateFolder.broker(job, notices);
        this.guests = folder.resolve("guests");
        this.notices = notices;
        try {
            Files.createDirectories(guests);
        } catch (IOException e) {
            throw StateFiles.unusable(folder, e);
        }
    }

    Stay joinOrHost() {
        return atDoor(() -> tryHost().orElseGet(this::join));
    }

    Stay host(BooleanSupplier givenUp) {
        return retry("Waiting for another command, which has started the embedded broker, to end.", () -> {
            if (givenUp.getAsBoolean()) {
                throw new Refusal("Stopped before the job had started.");
            }
            return tryHost();
        });
    }

    private Optional<Stay> tryHost() {
        return LockFile.tryTake(folder.resolve("host.lock")).map(lock -> {
            try {
                FullDisk.guardBroker(Objects.requireNonNull(folder.getParent()), LogFile.path(), notices);
                Host host = new Host();
                String clientFile = host.login.clientFile(host.broker.address());
                StateFiles.write(folder.resolve(CLIENT_FILE), clientFile);
                StateFiles.write(folder.resolve("address"), host.broker.address());
                return new Stay(BrokerLogin.parse(clientFile), host, () -> stop(host.broker, lock));
            } catch (RuntimeException e) {
                lock.close();
                throw e;
            }
        });
    }

    private Stay join() {
        String clientFile = StateFiles.read(folder.resolve(CLIENT_FILE))
                .orElseThrow(() -> new Refusal("The embedded broker is running, but its login is not in " + folder
                        + ". Stop the command that runs it, and try again."));
        // This also clears away the files of earlier guests, which would pile up beside a run that lasts for months.
        hasGuests();
        LockFile lock = LockFile.take(guests.resolve(UUID.randomUUID().toString()));
        return new Stay(BrokerLogin.parse(clientFile), null, lock::close);
    }

    private void stop(EmbeddedBroker broker, LockFile lock) {
        retry("Waiting for the other commands that use the embedded broker to end.", () -> {
            if (hasGuests()) {
                return Optional.empty();
            }
            try (lock) {
                broker.close();
                StateFiles.delete(folder.resolve("address"));
            }
            return Optional.of(broker);
        });
    }

    private boolean hasGuests() {
        boolean any = false;
        for (Path guest : StateFiles.children(guests)) {
            Optional<LockFile> left = LockFile.tryTake(guest);
            if (left.isPresent()) {
                left.get().close();
                StateFiles.delete(guest);
            } else {
                any = true;
            }
        }
        return any;
    }

    private <T> T retry(String notice, Supplier<Optional<T>> attempt) {
        Optional<T> result = atDoor(attempt);
        if (result.isEmpty()) {
            notices.accept(notice);
        }
        while (result.isEmpty()) {
            Utils.sleep(RETRY_MILLIS);
            result = atDoor(attempt);
        }
        return result.get();
    }

    private <T> T atDoor(Supplier<T> work) {
        LockFile door = LockFile.take(folder.resolve("door.lock"));
        try (door) {
            return work.get();
        }
    }
}
