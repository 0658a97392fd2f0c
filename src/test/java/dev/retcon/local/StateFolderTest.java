package dev.retcon.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retcon.config.Job;
import dev.retcon.config.file.JobFile;
import dev.retcon.engine.model.Refusal;
import dev.retcon.job.settings.JobDigest;
import dev.retcon.kafka.client.TopicFacts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StateFolderTest {
    private static final String JOB = """
            name: crm
            state_dir: .
            tables:
              customer: {key: [id], inputs: [{topic: in, time: ts}]}
            """;

    @TempDir
    Path folder;

    @Test
    void isHeldByOneAtATime() {
        try (StateFolder state = StateFolder.lock(job(JOB), notice -> {})) {
            assertThat(state.resumePoint()).isEmpty();
            assertThatThrownBy(() -> StateFolder.lock(job(JOB), notice -> {}))
                    .isInstanceOf(Refusal.class)
                    .hasMessageContaining("Another `retcon run`");
        }
        StateFolder.lock(job(JOB), notice -> {}).close();
    }

    @Test
    void leavesAUsersOwnFilesAlone() throws IOException {
        Path thesis =
                Files.createFile(Files.createDirectory(folder.resolve("work")).resolve("thesis.txt"));

        assertThatThrownBy(() -> StateFolder.lock(job(JOB), notice -> {})).hasMessageContaining("a folder of its own");
        assertThat(thesis).exists();
    }

    @Test
    void aStartClearsWhatAKilledCommandHadHeldAndSparesALiveOne() throws IOException {
        try (HeldState live = HeldState.open(job(JOB), notice -> {})) {
            Path inUse = Files.createFile(live.work().resolve("file"));
            Path abandoned = Files.createDirectories(folder.resolve("held/killed/checkpoints"));

            StateFolder.lock(job(JOB), notice -> {}).close();

            assertThat(abandoned).doesNotExist();
            assertThat(inUse).exists();
        }
        assertThat(folder.resolve("held")).isDirectoryNotContaining(Files::isDirectory);
    }

    @Test
    void refusesAnotherFormat() throws IOException {
        Files.writeString(folder.resolve("retcon-format"), "4\n");

        assertThatThrownBy(() -> StateFolder.lock(job(JOB), notice -> {})).hasMessageContaining("has format 4");
    }

    @Test
    void aDefaultFolderBelongsToOneJobFileWhileThatExists() throws IOException {
        Path prod = jobFile("prod.yaml", "crm");
        Path test = jobFile("test.yaml", "crm");
        open(prod);

        assertThatThrownBy(() -> open(test))
                .hasMessageContainingAll("belongs to the job file prod.yaml", "another name");
        assertThatThrownBy(() -> Broker.open(JobFile.read(test), notice -> {})).hasMessageContaining("prod.yaml");
        assertThat(open(Files.createSymbolicLink(folder.resolve("link.yaml"), prod)))
                .isEmpty();

        Path renamed = Files.move(prod, folder.resolve("live.yaml"));
        assertThat(open(renamed)).isEmpty();
        assertThatThrownBy(() -> open(test)).hasMessageContaining("live.yaml");
    }

    @Test
    void aNewFolderIsPrivateAndIsAnnouncedWithThoseBesideIt() throws IOException {
        assertThat(open(jobFile("job.yaml", "crm")))
                .singleElement()
                .asString()
                .contains("new state folder")
                .doesNotContain("Beside");
        assertThat(open(jobFile("job.yaml", "crm"))).isEmpty();
        assertThat(open(jobFile("job.yaml", "crm2"))).singleElement().asString().contains("crm2", "Beside it: crm.");
        assertThat(Files.getPosixFilePermissions(folder.resolve(".retcon/crm2")))
                .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    }

    @Test
    void aFolderThatHoldsOtherFilesIsNotTakenFromOtherUsers() throws IOException {
        var open = PosixFilePermissions.fromString("rwxr-xr-x");
        Files.setPosixFilePermissions(folder, open);
        Files.createFile(folder.resolve("report.txt"));

        assertThatThrownBy(() -> StateFolder.lock(job(JOB), notice -> {})).hasMessageContaining("chmod 700");
        assertThat(Files.getPosixFilePermissions(folder)).isEqualTo(open);
    }

    @Test
    void goesOnFromTheSavepointThatWasNamedLastAndForgetsTheLastRun() {
        try (StateFolder state = StateFolder.lock(job(JOB), notice -> {})) {
            state.rememberLastRun(JobDigest.of(job(JOB), Map.of()));
            for (int i = 1; i <= 11; i++) {
                state.resumeFrom("file:/savepoints/" + i);
            }
            assertThat(state.resumePoint()).contains("file:/savepoints/11");
            assertThat(state.wasLastRun(JobDigest.of(job(JOB), Map.of()))).isFalse();
            assertThatThrownBy(() -> state.resumeFrom(folder.toString())).hasMessageContaining("no savepoint");
        }
    }

    @Test
    void theDigestSeesSettingsAndTopicsButNotComments() {
        JobDigest digest = JobDigest.of(job(JOB), Map.of());

        assertThat(JobDigest.of(job("# A comment\n" + JOB), Map.of())).isEqualTo(digest);
        assertThat(JobDigest.of(job(JOB.replace("ts}", "ts, nulls: ignore}")), Map.of()))
                .isNotEqualTo(digest);
        assertThat(JobDigest.of(job(JOB), Map.of("in", new TopicFacts("id", 1, 1))))
                .isNotEqualTo(digest);
    }

    private Path jobFile(String file, String name) throws IOException {
        return Files.writeString(
                folder.resolve(file), JOB.replace("state_dir: .\n", "").replace("crm", name));
    }

    /** Returns the notices. */
    private static List<String> open(Path jobFile) {
        List<String> notices = new ArrayList<>();
        StateFolder.lock(JobFile.read(jobFile), notices::add).close();
        return notices;
    }

    private Job job(String yaml) {
        return JobFile.parse(yaml, folder, Map.of());
    }
}
