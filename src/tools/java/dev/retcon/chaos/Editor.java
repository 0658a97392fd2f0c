package dev.retcon.chaos;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.retcon.config.file.JobFile;
import dev.retcon.job.progress.JobProgress;
import dev.retcon.job.progress.OrderProgress;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.reference.Feed;
import dev.retcon.reference.Json;
import dev.retcon.reference.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;

/** Edits the job file and tells the model. It then kills the job as soon as that has begun to sweep the edit. */
final class Editor {
    /** They are taken in turn, so each differs from the one before. The last is the way back. */
    private static final List<String> EDITS = List.of(
            "{\"track\":[\"tier\",\"name\"]}",
            "{\"new_version\":\"on_event\",\"prefer\":{\"name\":[\"billing\"]}}",
            "{\"track_except\":[\"note\"],\"present_in\":[\"crm\"]}",
            "{}");

    private final Path jobFile;
    private final Settings first;
    private final Feed feed;
    private final Random random;
    private Settings settings;
    private int edits;

    Editor(Path jobFile, Settings first, Feed feed, Random random) {
        this.jobFile = jobFile;
        this.first = first;
        this.feed = feed;
        this.random = random;
        settings = first;
    }

    /**
     * @param restart brings the job back under the job file as it then is
     * @param kill ends it at once
     * @return when that happened, in epoch milliseconds
     */
    long strike(Deployment deployment, Fault restart, Fault kill) {
        long edited = System.currentTimeMillis();
        edit();
        deployment.suffer(restart);
        await("the sweep of an edit")
                .atMost(Duration.ofMinutes(3))
                .pollInterval(Duration.ofMillis(20))
                .failFast(deployment::checkAlive)
                .until(() -> isSweeping(edited));
        if (random.nextBoolean() && kill == restart) {
            edit();
        }
        return deployment.suffer(kill);
    }

    private void edit() {
        ObjectNode table = first.table().deepCopy();
        ObjectNode edit = (ObjectNode) Json.parse(EDITS.get(edits++ % EDITS.size()));
        if (edit.has("track")) {
            table.remove("track_except");
        }
        Settings next = new Settings(table.setAll(edit));
        try {
            Files.writeString(jobFile, Files.readString(jobFile).replace(settings.toString(), next.toString()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        feed.model().edit(next);
        settings = next;
    }

    private boolean isSweeping(long since) {
        return new JobProgress(Commits.readStable(JobFile.read(jobFile)))
                .orderProgress()
                .filter(progress -> progress.run() >= since)
                .map(OrderProgress::editing)
                .filter(tables -> !tables.isEmpty())
                .isPresent();
    }
}
