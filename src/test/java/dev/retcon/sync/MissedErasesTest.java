package dev.retcon.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.engine.model.Erasure;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.Moment;
import dev.retcon.engine.orders.Erase;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.job.progress.Milestone;
import dev.retcon.job.progress.OrderProgress;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class MissedErasesTest {
    private static final Instant LAST_READ = Instant.ofEpochMilli(1_000);
    private static final Duration TRANSACTION_TIMEOUT = Duration.ofMillis(100);
    private static final Erasure ERASURE = Erasure.upTo(new Moment(5, 0));

    private final List<OrderHistory.Entry> orders = new ArrayList<>();
    private final List<Milestone> carriedOut = new ArrayList<>();

    @Test
    void anOrderCountsFromWhenTheJobCarriedItOut() {
        order("t", "seen", 10);
        carryOut(20);
        order("t", "committed late", 30);
        carryOut(950);
        order("t", "waited for the job", 40);
        order("other", "of another table", 50);
        carryOut(2_000);
        order("t", "pending", 60);

        assertThat(missed()).containsExactlyInAnyOrder("committed late", "waited for the job", "pending");
    }

    @Test
    void theEraseOfARecordCountsFromWhenItWasNoted() {
        note("seen", 20);
        note("missed", 2_000);

        assertThat(missed()).containsExactly("missed");
    }

    private void order(String table, String key, long at) {
        add(Erase.of("id" + at, at, table, List.of(key(key)), ERASURE).get(0));
    }

    private void note(String key, long at) {
        add(new Erase("id" + at, at, "t", List.of(key(key).json()), 5, 0, false, null, ERASURE, true));
    }

    private void add(Erase erase) {
        orders.add(new OrderHistory.Entry(orders.size(), erase));
    }

    private void carryOut(long at) {
        carriedOut.add(new Milestone(0, new OrderProgress(1, 1, orders.size(), Set.of(), Set.of(), false, 0), at));
    }

    private List<String> missed() {
        return new MissedErases(new OrderHistory(orders, List.of()), carriedOut, TRANSACTION_TIMEOUT)
                .keysSince("t", LAST_READ).stream()
                        .map(key -> key.values().get(0).text())
                        .toList();
    }

    private static Key key(String id) {
        return Key.of(List.of(Literal.ofText(id)));
    }
}
