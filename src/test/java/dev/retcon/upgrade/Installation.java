package dev.retcon.upgrade;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retcon.cluster.JavaProcess;
import dev.retcon.reference.Json;
import dev.retcon.testkit.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The {@link Shop}'s job file, both releases' commands for it, and the files that its tables should consist of. */
final class Installation {

    static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Path folder;
    private final String settings;
    private final List<Loaded> files = new ArrayList<>();
    private String job;
    private int starts;

    private record Loaded(Path file, String topic, List<String> options) {}

    Installation(Path folder, String settings) throws IOException {
        this.folder = folder;
        this.settings = settings;
        job = Shop.job() + (Release.isFirst() ? "" : Shop.EXTRACTS_AND_PLANS);
        edit(UnaryOperator.identity());
    }

    String jobFile() {
        return folder.resolve("job.yaml").toString();
    }

    void edit(UnaryOperator<String> edit) throws IOException {
        job = edit.apply(job);
        Files.writeString(Path.of(jobFile()), settings + job);
    }

    /** A copy of the job file with new tables. */
    String candidate() throws IOException {
        return Files.writeString(folder.resolve("job.v2.yaml"), settings + job + Shop.NEW_TABLES)
                .toString();
    }

    /** Runs a command of today's code. */
    Outcome command(String command, String... arguments) {
        return Outcome.of(line(command, List.of(arguments)).toArray(String[]::new));
    }

    JavaProcess startOld(String command, String... arguments) throws IOException {
        return Release.start(line(command, List.of(arguments)), folder.resolve("old-" + ++starts + ".out"));
    }

    void runOld(String command, String... arguments) throws IOException {
        startOld(command, arguments).awaitSuccess(PATIENCE);
    }

    /** Asserts that these processes of the old release fail, each with all of the words. */
    static void assertRefusals(List<JavaProcess> processes, String... words) {
        assertThat(processes).allSatisfy(old -> {
            assertThat(old.awaitExit(PATIENCE)).as(old.output()).isOne();
            assertThat(old.output()).contains(words);
        });
    }

    /** Runs a load of the old release, which must end with this exit code. */
    void loadOld(String topic, String name, List<String> records, int exitCode, String... options) throws IOException {
        JavaProcess load = startOld("load", loadArguments(topic, name, records, options));
        assertThat(load.awaitExit(PATIENCE)).as(load.output()).isEqualTo(exitCode);
    }

    void load(String topic, String name, List<String> records, String... options) throws IOException {
        command("load", loadArguments(topic, name, records, options)).succeeded();
    }

    /** Counts records for the expected tables, and sends nothing. */
    String expect(String topic, String name, List<String> records, String... options) throws IOException {
        Path file = Files.writeString(
                folder.resolve(name + ".jsonl"), String.join("\n", records).replace('\'', '"'));
        files.add(new Loaded(file, topic, List.of(options)));
        return file.toString();
    }

    /** Leaves a file out of the expected tables, and returns the name by which {@code undo} knows it. */
    String forget(String name) {
        files.removeIf(loaded -> loaded.file().endsWith(name + ".jsonl"));
        return name + ".jsonl";
    }

    /** What {@code preview} makes of the files. */
    List<String> expected(String table, String... options) {
        List<String> arguments = new ArrayList<>(List.of(options));
        for (Loaded loaded : files) {
            if (loaded.topic().startsWith(table)) {
                arguments.addAll(loaded.options());
                arguments.addAll(
                        List.of("--topic", loaded.topic(), loaded.file().toString()));
            }
        }
        return rows("preview", table, arguments);
    }

    List<String> shown(String table, String... options) {
        return rows("show", table, List.of(options));
    }

    /** Waits, since a job may be running. */
    void awaitTable(String table) {
        awaitRows(table, expected(table));
    }

    /** The same, without the versions that ended by the horizon. */
    void awaitPrunedAccounts() {
        List<String> all = expected("account");
        List<String> left = all.stream()
                .filter(row -> Json.parse(row).path("valid_to").asText("open").compareTo(Shop.HORIZON) > 0)
                .toList();
        assertThat(left).hasSizeLessThan(all.size());
        awaitRows("account", left);
    }

    private void awaitRows(String table, List<String> expected) {
        assertThat(expected).isNotEmpty();
        await().atMost(Duration.ofSeconds(45))
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofSeconds(1))
                .untilAsserted(() -> assertSame(shown(table), expected));
        assertSame(shown(table, "--current"), expected(table, "--current"));
    }

    /** The hash of each file below a folder. */
    static Map<Path, Integer> contents(Path folder) throws IOException {
        Map<Path, Integer> hashes = new HashMap<>();
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path file : paths.filter(Files::isRegularFile).toList()) {
                hashes.put(file, Arrays.hashCode(Files.readAllBytes(file)));
            }
        }
        return hashes;
    }

    /** Names only a few of the rows that differ. Partners are left out, as {@code preview} knows no earlier inputs. */
    private static void assertSame(List<String> shown, List<String> expected) {
        assertThat(firstOnlyIn(shown, expected)).containsExactlyElementsOf(firstOnlyIn(expected, shown));
    }

    private static List<String> firstOnlyIn(List<String> rows, List<String> others) {
        Set<String> known = new HashSet<>(others);
        return rows.stream()
                .filter(row ->
                        !known.contains(row) && Json.parse(row).path("id").asInt() < Shop.PARTNERS)
                .limit(3)
                .toList();
    }

    private List<String> rows(String command, String table, List<String> options) {
        List<String> arguments = new ArrayList<>(options);
        arguments.addAll(List.of("--table", table, "--format=jsonl"));
        return command(command, arguments.toArray(String[]::new))
                .succeeded()
                .out()
                .lines()
                .toList();
    }

    private String[] loadArguments(String topic, String name, List<String> records, String... options)
            throws IOException {
        return Stream.concat(Stream.of(options), Stream.of("--topic", topic, expect(topic, name, records, options)))
                .toArray(String[]::new);
    }

    private List<String> line(String command, List<String> arguments) {
        return Stream.concat(Stream.of(command, jobFile()), arguments.stream()).toList();
    }
}
