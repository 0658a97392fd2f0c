package dev.retcon.upgrade;

import static dev.retcon.upgrade.Installation.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retcon.cluster.JavaProcess;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** A state folder of the old release, with its embedded broker. {@code .ci/upgrade} runs this. */
class FolderUpgrade {
    @Test
    void goesOnFromARunThatWasKilledWhileItWrote(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path folder)
            throws IOException {
        Installation shop = new Installation(folder, "state_dir: state\nflink: {parallelism.default: 2}\n");
        Path state = folder.resolve("state");
        shop.loadFirstFiles();
        shop.startOld("run", "--once").awaitSuccess(PATIENCE);
        shop.loadOld("account.log", Map.of("log-1", Shop.log(1)));
        killOnceItWrites(shop, state);

        assertThat(shop.command("repair").err()).contains("open transactions");
        shop.command("status").succeeded();
        shop.loadLaterFiles();
        shop.load("account.history", "history-again", Shop.history());
        assertThat(shop.command("run", "--once").succeeded().err().lines())
                .filteredOn(line -> line.contains("new settings"))
                .as("the Debezium inputs alone, whose default has changed")
                .hasSize(2)
                .allMatch(line -> line.contains("from now on: sequence_wins."));
        shop.awaitTable("account");
        shop.command("repair").succeeded();

        Map<Path, Integer> before = Installation.contents(state);
        for (JavaProcess old : new JavaProcess[] {
            shop.startOld("run", "--once"), shop.startOld("repair", "--write"), shop.startOld("show", "--table=account")
        }) {
            assertThat(old.awaitExit(PATIENCE)).isOne();
            assertThat(old.output()).contains("has format 3", "Use the release that wrote it");
        }
        assertThat(Installation.contents(state)).isEqualTo(before);

        shop.undoAndLoadExtracts();
        shop.command("run", "--once").succeeded();
        shop.awaitTable("account");

        assertThat(shop.shown("corrected", "--current")).hasSize(4);
        assertThat(shop.command("rebuild", "--write").succeeded().out())
                .contains("shop.corrected.history")
                .doesNotContain("shop.account.");
        shop.load("account.patches", "after-the-rebuild", Shop.patches("last", 3));
        shop.command("run", "--once").succeeded();
        shop.awaitTable("account");
        shop.awaitTable("corrected");
        shop.command("repair").succeeded();
    }

    /** Rows reach the broker just ahead of a checkpoint, so the kill leaves them in an open transaction. */
    private static void killOnceItWrites(Installation shop, Path state) throws IOException {
        long before = historyBytes(state);
        try (JavaProcess run = shop.startOld("run")) {
            await().atMost(PATIENCE)
                    .pollInterval(Duration.ofMillis(10))
                    .failFast(() -> !run.isAlive())
                    .ignoreExceptions()
                    .until(() -> historyBytes(state) > before + 1_000);
        }
    }

    private static long historyBytes(Path state) {
        return FileUtils.listFiles(state.resolve("broker").toFile(), new String[] {"log"}, true).stream()
                .filter(segment -> segment.getParent().contains("shop.account.history-"))
                .mapToLong(File::length)
                .sum();
    }
}
