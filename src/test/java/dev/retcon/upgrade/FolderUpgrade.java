package dev.retcon.upgrade;

import static dev.retcon.upgrade.Installation.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retcon.cluster.JavaProcess;
import dev.retcon.testkit.StateFolderSearch;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** A state folder of the old release, with its embedded broker. {@code .ci/upgrade} runs this. */
class FolderUpgrade {
    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path folder;

    private Installation shop;
    private Life life;
    private Path state;

    @Test
    void goesOnFromARunThatWasKilledWhileItWrote(@TempDir Path database) throws Exception {
        shop = new Installation(folder, "state_dir: state\nflink: {parallelism.default: 2}\n");
        life = new Life(shop);
        state = folder.resolve("state");
        try (DatabaseCopy copy = new DatabaseCopy(shop, database)) {
            loadBesideARun();
            life.announcePlans();
            shop.runOld("run", "--once");
            life.assertThatPlansWait();
            copy.startWithTheOldRelease();
            shop.loadOld("account.log", "log-1", Shop.log(1), 0);
            killOnceItWrites();
            life.leaveAnErase();
            life.awaitDueTime();
            Path killed = folder.resolve("killed");
            assertThat(new ProcessBuilder("cp", "-a", state.toString(), killed.toString())
                            .start()
                            .waitFor())
                    .isZero();

            goOnAndPurge();
            assertThatTheOldReleaseRefuses();
            life.prune();
            shop.command("run", "--once").succeeded();
            shop.awaitPrunedAccounts();
            copy.assertThatItGoesOn();
            shop.command("repair").succeeded();

            FileUtils.deleteDirectory(state.toFile());
            Files.move(killed, state);
            changeEverythingAtTheFirstStart();
        }
    }

    private void loadBesideARun() throws IOException {
        try (JavaProcess run = shop.startOld("run")) {
            await().atMost(PATIENCE).until(() -> run.output().contains("web UI"));
            life.loadFirstFiles();
            run.signal("TERM");
            run.awaitSuccess(PATIENCE);
        }
    }

    private void goOnAndPurge() throws IOException {
        assertThat(secrets()).isNotEmpty();
        assertThat(shop.command("repair").err()).contains("open transactions");
        shop.command("status").succeeded();
        assertThat(shop.command("run", "--once").succeeded().err().lines())
                .filteredOn(line -> line.contains("new settings"))
                .as("the Debezium inputs alone, whose default 0.2.0 has changed")
                .hasSize(Release.isFirst() ? 2 : 0)
                .allMatch(line -> line.contains("from now on: sequence_wins."));
        shop.awaitTable("account");
        life.assertStatus();
        assertThat(secrets()).isEmpty();
        shop.command("repair").succeeded();
    }

    private void assertThatTheOldReleaseRefuses() throws IOException {
        Map<Path, Integer> before = Installation.contents(state);
        Installation.assertRefusals(
                List.of(
                        shop.startOld("run", "--once"),
                        shop.startOld("repair", "--write"),
                        shop.startOld("show", "--table=account")),
                "has format 3",
                "Use the release that wrote it");
        assertThat(Installation.contents(state)).isEqualTo(before);
    }

    private void changeEverythingAtTheFirstStart() throws IOException {
        if (Release.isFirst()) {
            // Release 0.1.0 kept its settings only in the checkpoint, so its first start can apply no edit.
            shop.command("run", "--once").succeeded();
        }
        life.loadLaterFiles();
        shop.load("account.history", "history-again", Shop.history());
        life.changeEverything();
        shop.command("run", "--once").succeeded();
        shop.awaitTable("account");
        life.assertThatErasedKeysStayOut();
        assertThat(secrets()).isEmpty();

        assertThat(shop.shown("corrected", "--current")).hasSize(Release.isFirst() ? 4 : 0);
        assertThat(shop.command("rebuild", "--write").succeeded().out())
                .as("it corrects no account")
                .doesNotContainPattern("(missing|stale|extra) shop.account");
        shop.load("account.patches", "after-the-rebuild", Shop.patches("last", 3));
        shop.command("run", "--once").succeeded();
        shop.awaitTable("account");
        if (Release.isFirst()) {
            shop.awaitTable("corrected");
        }
        life.assertThatErasedKeysStayOut();
        shop.command("repair").succeeded();
    }

    private Map<String, Set<String>> secrets() throws IOException {
        return StateFolderSearch.find(state, Pattern.compile(Shop.SECRET));
    }

    /** Rows reach the broker just ahead of a checkpoint, so the kill leaves them in an open transaction. */
    private void killOnceItWrites() throws IOException {
        long before = historyBytes();
        try (JavaProcess run = shop.startOld("run")) {
            await().atMost(PATIENCE)
                    .pollInterval(Duration.ofMillis(10))
                    .failFast(() -> !run.isAlive())
                    .ignoreExceptions()
                    .until(() -> historyBytes() > before + 1_000);
        }
    }

    private long historyBytes() {
        return FileUtils.listFiles(state.resolve("broker").toFile(), new String[] {"log"}, true).stream()
                .filter(segment -> segment.getParent().contains("shop.account.history-"))
                .mapToLong(File::length)
                .sum();
    }
}
