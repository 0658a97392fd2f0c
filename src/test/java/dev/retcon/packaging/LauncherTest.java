package dev.retcon.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How bin/retcon chooses Java and its options. Each Java here is a script that prints what it was given. */
class LauncherTest {
    @TempDir
    Path folder;

    private Path launcher;
    private final Map<String, String> environment = new HashMap<>();

    @BeforeEach
    void install() throws IOException {
        Path home = folder.resolve("my retcon");
        Files.createDirectories(home.resolve("bin/lib"));
        Files.createDirectories(home.resolve("conf/jvm"));
        for (String file : List.of("bin/retcon", "bin/lib/java.bash", "bin/lib/archive.bash", "conf/jvm/run.options")) {
            Files.copy(Path.of(file), home.resolve(file), StandardCopyOption.COPY_ATTRIBUTES);
        }
        Files.writeString(Files.createDirectory(home.resolve("lib")).resolve("retcon.jar"), "classes");
        environment.put("XDG_CACHE_HOME", folder + "/missing/cache");
        launcher = Files.createSymbolicLink(folder.resolve("link"), Path.of("my retcon/bin/retcon"));
    }

    @Test
    void argumentsAndTheExitCodePassUnchanged() throws Exception {
        useJava("17.0.15");
        Script script = Script.run(environment, launcher, "preview", "two words", "", "*");
        assertThat(script.out().lines())
                .contains("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1")
                .endsWith("dev.retcon.cli.Main", "preview", "two words", "", "*");
        assertThat(script.exitCode()).isEqualTo(3);
    }

    @Test
    void aWholeTableGetsTheOptimizingCompilerUnlessItsJobIsSmall() throws Exception {
        useJava("17.0.15");
        Path job = folder.resolve("job.yaml");
        Path log = Files.createDirectory(folder.resolve(".retcon")).resolve("log");
        assertThat(Script.run(environment, launcher, "show", job).out()).contains("TieredStopAtLevel=1");

        byte[] records = new byte[30_000_000];
        new Random(1).nextBytes(records);
        Files.write(log, records);
        assertThat(Script.run(environment, launcher, "show", job).out()).doesNotContain("TieredStopAtLevel=1");
        assertThat(Script.run(environment, launcher, "show", job, "--key", "c1").out())
                .contains("TieredStopAtLevel=1");
    }

    @Test
    void theUsersOptionsWin() throws Exception {
        useJava("25");
        environment.put("RETCON_JAVA_OPTS", "-Xmx8g -XX:+UseG1GC");
        assertThat(Script.run(environment, launcher, "run").out().lines())
                .containsSubsequence(
                        "-Xmx2g",
                        "@" + folder.toRealPath() + "/my retcon/conf/jvm/run.options",
                        "-Xmx8g",
                        "-XX:+UseG1GC")
                .doesNotContain("-XX:+UseParallelGC", "-XX:TieredStopAtLevel=1");
    }

    @Test
    void theUsersJarsComeAfterRetconsOwn() throws Exception {
        useJava("17.0.15");
        environment.put("RETCON_JARS", folder + "/my jars");
        assertRefused("RETCON_JARS is " + folder + "/my jars, which is no folder");

        Files.createDirectory(folder.resolve("my jars"));

        assertThat(Script.run(environment, launcher, "run").out()).contains("/lib/*:" + folder + "/my jars/*\n");
    }

    @Test
    void laterCommandsGetAnArchiveForAsLongAsTheJarsStayTheSame() throws Exception {
        useJava("17.0.15");
        environment.put("XDG_CACHE_HOME", folder + "/my cache");
        environment.put("RETCON_JAVA_OPTS", "-Dmine=1");
        Path classes = folder.resolve("my cache/retcon/classes");

        assertThat(Script.run(environment, launcher, "show").out()).doesNotContain("SharedArchiveFile");
        Path archive = awaitArchives(classes, 1).get(0);

        assertThat(archive).content().contains("dev.retcon.cli.Rehearsal").doesNotContain("-Dmine");
        assertThat(Files.getPosixFilePermissions(classes)).isEqualTo(PosixFilePermissions.fromString("rwx------"));
        assertThat(Script.run(environment, launcher, "run").out().lines()).contains("-XX:SharedArchiveFile=" + archive);
        environment.put("RETCON_JAVA_OPTS", "-Xshare:auto");
        assertThat(Script.run(environment, launcher, "run").out()).doesNotContain("SharedArchiveFile");

        environment.remove("RETCON_JAVA_OPTS");
        Files.writeString(folder.resolve("my retcon/lib/retcon.jar"), "other classes");
        assertThat(Script.run(environment, launcher, "run").out()).doesNotContain("SharedArchiveFile");
        awaitArchives(classes, 2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.8.0_392", "11.0.2", "16"})
    void anOldJavaIsRefused(String version) throws Exception {
        useJava(version);
        assertRefused("is Java " + version + ". Install Java 17 or later");
    }

    @Test
    void aJavaHomeWithoutJavaIsRefused() throws Exception {
        environment.put("JAVA_HOME", folder.toString());
        assertRefused("JAVA_HOME is " + folder + ", which has no bin/java");
    }

    private void useJava(String version) throws IOException {
        Path home = folder.resolve("my java");
        Script.write(home.resolve("bin/java"), """
                [ "$1" != -version ] || { echo 'openjdk version "%s"' >&2; exit; }
                case "$*" in *ArchiveClassesAtExit*) echo "$*" >new.jsa; exit ;; esac
                printf '%%s\\n' "$@"
                exit 3""".formatted(version));
        environment.put("JAVA_HOME", home.toString());
    }

    private static List<Path> awaitArchives(Path classes, int count) throws InterruptedException {
        for (int tries = 0; tries < 300; tries++) {
            List<Path> found = Stream.ofNullable(classes.toFile().listFiles())
                    .flatMap(Stream::of)
                    .map(File::toPath)
                    .toList();
            if (found.size() == count && found.stream().allMatch(Files::isRegularFile)) {
                return found;
            }
            Thread.sleep(100);
        }
        throw new AssertionError("No archive was made.");
    }

    private void assertRefused(String message) throws Exception {
        Script script = Script.run(environment, launcher, "demo");
        assertThat(script.err()).contains(message).hasLineCount(1);
        assertThat(script.out()).isEmpty();
        assertThat(script.exitCode()).isEqualTo(1);
    }
}
