package dev.retcon.sync.iceberg.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.sync.Taken;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.apache.commons.lang3.StringUtils;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;

/**
 * Keeps other syncs away from the tables. A small file beside a table's metadata names the writer, who renews it from a
 * thread of its own, so the lease of a sync that was killed runs out.
 *
 * <p>Two syncs that start at one moment may both take it. That harms no table, since only one commit can follow a snapshot.
 */
public final class Leases implements AutoCloseable {
    private static final Duration LEASE = Duration.ofSeconds(10);
    private static final Duration RENEWAL = Duration.ofSeconds(3);

    private final String writer;
    private final Map<String, FileIO> held = new HashMap<>();
    private final ScheduledExecutorService renewer = Executors.newSingleThreadScheduledExecutor();

    /** @param writer the same for all connections of one sync, so that it does not wait for its own lease */
    public Leases(UUID writer) {
        this.writer = writer.toString();
        var unused = renewer.scheduleWithFixedDelay(
                this::renew, RENEWAL.toMillis(), RENEWAL.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** @throws Taken if another sync has the lease */
    public synchronized void hold(Table table) {
        // Some storage accepts only the names of Iceberg's own files, and those of statistics are free.
        String file = table.location() + "/metadata/retcon-lease.stats";
        if (!held.containsKey(file)) {
            Optional<Instant> renewed = renewedByAnother(table.io(), file)
                    .filter(at -> at.plus(LEASE).isAfter(Instant.now()));
            if (renewed.isPresent()) {
                throw new Taken(table.name(), renewed.get());
            }
            write(table.io(), file);
        }
        // A catalog may hand out credentials that expire, so the newest are kept.
        held.put(file, table.io());
    }

    /** Ends the leases, so that the next sync need not wait. */
    @Override
    public synchronized void close() {
        renewer.shutdown();
        forEachHeld((file, io) -> {
            if (renewedByAnother(io, file).isEmpty()) {
                io.deleteFile(file);
            }
        });
        held.clear();
    }

    private synchronized void renew() {
        forEachHeld((file, io) -> write(io, file));
    }

    private void forEachHeld(BiConsumer<String, FileIO> action) {
        try {
            held.forEach(action);
        } catch (RuntimeException ignored) {
            // The lease then runs out by itself, and the next round reports what is wrong with the storage.
        }
    }

    private void write(FileIO io, String file) {
        try (OutputStream out = io.newOutputFile(file).createOrOverwrite()) {
            out.write((writer + " " + System.currentTimeMillis()).getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Optional<Instant> renewedByAnother(FileIO io, String file) {
        try (InputStream in = io.newInputFile(file).newStream()) {
            String lease = new String(in.readAllBytes(), UTF_8);
            return lease.startsWith(writer) || !lease.matches("\\S+ \\d{13}")
                    ? Optional.empty()
                    : Optional.of(Instant.ofEpochMilli(Long.parseLong(StringUtils.substringAfter(lease, ' '))));
        } catch (NotFoundException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
