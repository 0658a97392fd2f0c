package dev.retcon.databases;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * Clients that update, delete, insert and rekey the same few rows at once, and so wait for each other's locks. The few
 * rows move on through the table, so that later writes do not cover up a change that was put in the wrong place.
 */
final class Writers {
    static final int FIRST_ID = 200;
    static final int IDS = 1_000;

    private static final int CLIENTS = 3;
    private static final int CONTESTED_ROWS = 4;
    private static final int WRITES_PER_MOVE = 8;

    private final Server server;
    private final List<CompletableFuture<Void>> clients = new ArrayList<>();
    private final AtomicInteger writes = new AtomicInteger();
    private volatile boolean stopped;

    Writers(Server server) {
        this.server = server;
    }

    void start() {
        for (int seed = 0; seed < CLIENTS; seed++) {
            Random random = new Random(seed);
            clients.add(CompletableFuture.runAsync(() -> write(random), task -> new Thread(task).start()));
        }
    }

    /** Throws if a client has failed. */
    void stop() {
        stopped = true;
        clients.forEach(CompletableFuture::join);
    }

    private void write(Random random) {
        try (Connection connection = server.connect();
                Statement sql = connection.createStatement()) {
            connection.setAutoCommit(false);
            while (!stopped) {
                try {
                    for (int left = 1 + random.nextInt(2); left > 0; left--) {
                        sql.execute(statement(random));
                        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10 + random.nextInt(20)));
                    }
                    connection.commit();
                } catch (SQLException e) {
                    if (!isDuplicateOrDeadlock(e)) {
                        throw e;
                    }
                    connection.rollback();
                }
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private String statement(Random random) {
        int write = writes.incrementAndGet();
        int id = FIRST_ID + (write / WRITES_PER_MOVE + random.nextInt(CONTESTED_ROWS)) % IDS;
        String plan = random.nextBoolean() ? "'pro'" : "null";
        return switch (random.nextInt(8)) {
            case 0 -> "delete from customer where id = " + id;
            case 1 -> "insert into customer (id, note) values (%d, 'write %d')".formatted(id, write);
            case 2 -> "update customer set id = %d where id = %d".formatted(FIRST_ID + IDS + write, id);
            default -> "update customer set note = 'write %d', plan = %s where id = %d".formatted(write, plan, id);
        };
    }

    private static boolean isDuplicateOrDeadlock(SQLException e) {
        return String.valueOf(e.getSQLState()).matches("(23|40)...");
    }
}
