package dev.retcon.upgrade;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retcon.reference.Json;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;

/** What happens to the {@link Shop} before and after its upgrade, wherever its job runs. */
final class Life {
    /** Long enough for the old release to store the change while it still waits. */
    private static final Duration WAIT = Duration.ofSeconds(30);

    private final Installation shop;
    private Instant due = Instant.MIN;

    Life(Installation shop) {
        this.shop = shop;
    }

    void loadFirstFiles() throws IOException {
        shop.loadOld("account.history", "history", Shop.history(), 0);
        shop.loadOld("account.log", "log-0", Shop.log(0), 0);
        shop.loadOld("account.contacts", "contacts", Shop.contacts(), 0);
        shop.loadOld("account.patches", "good", Shop.patches("good", 1), 0);
        shop.loadOld("account.patches", "wrong", Shop.patches("wrong", 2), 0);
        if (Release.isFirst()) {
            shop.loadOld("corrected.history", "overlapping", Shop.overlappingHistory(), 0);
            shop.loadOld("corrected.log", "misread", Shop.misreadLog(), 3);
        } else {
            shop.loadOld("account.extracts", "march", Shop.extract(5), 0, "--taken=2025-03-01");
            shop.loadOld("account.patches", "withdrawn", Shop.patches("withdrawn", 4), 0);
            shop.runOld("undo", "--file", shop.forget("withdrawn"), "--write");
            eraseOld(Shop.ERASED_BY_COMMAND);
        }
    }

    /** One falls due soon after the upgrade, and one waits on. */
    void announcePlans() throws IOException {
        if (!Release.isFirst()) {
            due = Instant.now().plus(WAIT);
            shop.loadOld(
                    "account.plans",
                    "plans",
                    List.of(Shop.plan(1, due), Shop.plan(2, Instant.parse("2999-01-01T00:00:00Z"))),
                    0);
        }
    }

    /** The old release must have read the plans. */
    void assertThatPlansWait() {
        assertThat(Release.isFirst() || Instant.now().isBefore(due))
                .as("the machine was quick enough for a change to wait")
                .isTrue();
    }

    void awaitDueTime() {
        await().atMost(WAIT).until(() -> Instant.now().isAfter(due));
    }

    /** An order that the old release gives, and does not get to carry out. */
    void leaveAnErase() throws IOException {
        if (!Release.isFirst()) {
            eraseOld(Shop.ERASED_LAST);
        }
    }

    /** Late, repeated and backdated changes to what the old release stored. */
    void loadLaterFiles() throws IOException {
        shop.load("account.log", "log-2", Shop.log(2));
        shop.load("account.log", "log-0-again", Shop.log(0));
        shop.load("account.log", "backdated", Shop.backdated());
        shop.load("account.patches", "under-the-erases", Shop.patches("early", 0));
    }

    /** Undoes a file of the old release, edits the table, adds inputs and tables, and loads extracts around the log. */
    void changeEverything() throws IOException {
        shop.command("undo", "--file", shop.forget("wrong"), "--write").succeeded();
        shop.edit(job -> Shop.edited(job)
                + (Release.isFirst() ? Shop.EXTRACTS_AND_PLANS : "")
                + Shop.SECOND_INPUT
                + Shop.NEW_TABLES);
        shop.load("account.extracts", "june", Shop.extract(4), "--taken=2025-06-01");
        shop.load("account.extracts", "january", Shop.extract(3), "--taken=2025-01-02T00:30:00Z");
    }

    /** The new tables and the second input have the address of every key that was never erased, and no other. */
    void assertThatErasedKeysStayOut() {
        List<String> addresses = IntStream.range(0, Shop.KEYS)
                .filter(id -> !Shop.isErased(id))
                .mapToObj(id -> "public-" + id)
                .toList();
        for (String table : List.of("contact", "address", "account")) {
            assertThat(shop.shown(table))
                    .map(Json::parse)
                    .filteredOn(
                            row -> !table.equals("account") || row.path("id").asInt() >= Shop.PARTNERS)
                    .map(row -> row.path("email").asText())
                    .as(table)
                    .containsExactlyInAnyOrderElementsOf(addresses);
        }
    }

    void assertStatus() {
        String status = shop.command("status").succeeded().out();
        assertThat(status).doesNotContain("no orders", "being applied");
        if (!Release.isFirst()) {
            assertThat(status).contains("account: 1 change, the first until 2999-01-01");
        }
    }

    void prune() {
        shop.command("prune", "--table=account", "--before=" + Shop.HORIZON, "--write")
                .succeeded();
    }

    private void eraseOld(int id) throws IOException {
        shop.expect("account.patches", "erase-" + id, List.of(Shop.erase(id)));
        shop.runOld("erase", "--table=account", "--key=" + id, "--write");
    }
}
