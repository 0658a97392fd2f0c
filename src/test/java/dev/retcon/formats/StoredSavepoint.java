package dev.retcon.formats;

import dev.retcon.reference.Json;
import dev.retcon.testkit.TestJob;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A savepoint in the repository, which a job with fresh outputs takes over. */
record StoredSavepoint(String path) {
    /**
     * The broker is not the one that the savepoint was taken on, so its topics are new to the state. Every savepoint was
     * taken at parallelism 2.
     */
    static final String SETTINGS = "target_lag: 1s\naccept_input_loss: true\nflink: {parallelism.default: 3}\n";

    static StoredSavepoint ofFormat(int format) {
        return new StoredSavepoint(Path.of("src/test/resources/state-format-" + format)
                .toAbsolutePath()
                .toString());
    }

    /** Fills the outputs from it, and makes it the job's state. */
    void repair(TestJob job) {
        job.command("repair", "--from", path, "--write").succeeded();
    }

    /** The rows of a table's history, each as those values of these columns that are not null. */
    static List<String> history(TestJob job, String table, String... columns) {
        return job.rows(table + ".history").stream()
                .map(Json::parse)
                .map(row -> Stream.of(columns)
                        .filter(row::hasNonNull)
                        .map(column -> row.get(column).isArray()
                                ? row.get(column).toString().replace("\"", "")
                                : row.get(column).asText())
                        .collect(Collectors.joining(" ")))
                .toList();
    }
}
