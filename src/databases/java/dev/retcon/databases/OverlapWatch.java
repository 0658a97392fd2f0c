package dev.retcon.databases;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** An analyst's connection, which looks again and again for versions of a key that are valid at once. */
final class OverlapWatch implements AutoCloseable {
    private static final String QUERY = """
            select count(*) as versions, string_agg(id::text, ' ') filter (
                where next is not null and (is_current or valid_to is null or valid_to > next)) as overlapping
            from (select *, lead(valid_from) over (partition by id order by valid_from) as next from %s) versions""";

    private final List<String> overlaps = new CopyOnWriteArrayList<>();
    private final AtomicInteger looks = new AtomicInteger();
    private final Thread thread;
    private volatile boolean closed;

    OverlapWatch(Server server, String history) {
        thread = new Thread(() -> watch(server, QUERY.formatted(history)), "overlap watch");
        thread.start();
    }

    /** Asserts that it has seen rows often since the last call, and never an overlap. */
    void assertNoneSeen() {
        assertThat(overlaps).as("keys with overlapping versions").isEmpty();
        assertThat(looks.getAndSet(0)).as("looks at a table with rows").isGreaterThan(10);
    }

    @Override
    public void close() throws InterruptedException {
        closed = true;
        thread.join();
    }

    private void watch(Server server, String query) {
        while (!closed) {
            try (Session sql = new Session(server)) {
                while (!closed) {
                    Map<String, String> seen = sql.rows(query).get(0);
                    looks.addAndGet(seen.get("versions").equals("0") ? 0 : 1);
                    if (seen.containsKey("overlapping")) {
                        overlaps.add(seen.get("overlapping"));
                    }
                    LockSupport.parkNanos(20_000_000);
                }
            } catch (SQLException | IllegalStateException noServerOrNoTableYet) {
                LockSupport.parkNanos(200_000_000);
            }
        }
    }
}
