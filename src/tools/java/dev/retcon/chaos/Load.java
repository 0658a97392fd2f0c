package dev.retcon.chaos;

import dev.retcon.reference.Event;
import dev.retcon.reference.Events;
import dev.retcon.reference.Events.Shape;
import dev.retcon.reference.Feed;
import dev.retcon.reference.Settings;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** About 200 records a second from a thread of its own, on few enough keys that their timelines fill many pages. */
final class Load implements AutoCloseable {
    private static final Shape SHAPE = new Shape(100, 2_000, 0.1, 0.002);

    private final CompletableFuture<Void> sending;
    private volatile boolean stopped;

    Load(Feed feed, Settings settings, long seed) {
        sending = CompletableFuture.runAsync(
                () -> send(feed, new Events(settings, SHAPE), new Random(seed)), task -> new Thread(task).start());
    }

    /** Throws if a record could not be sent. */
    @Override
    public void close() {
        stopped = true;
        sending.join();
    }

    private void send(Feed feed, Events events, Random random) {
        while (!stopped) {
            Event event = events.next(random);
            feed.send(event);
            switch (random.nextInt(100)) {
                case 0 -> feed.sendBad(event.spoiled(random));
                case 1, 2, 3 -> feed.send(event);
                default -> LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
            }
        }
    }
}
