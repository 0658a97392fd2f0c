package dev.retcon.databases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.consumers.Manual;
import dev.retcon.testkit.TestBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the example as its README has it, in one shell. */
class ClosingTheBooksIT {
    private static final Path EXAMPLE = Path.of("examples/closing-the-books");

    @Test
    void theClosedFiguresOutliveALateFileAndAnUndo(@TempDir Path folder, @TempDir Path database) throws Exception {
        Path copy = Files.createDirectories(folder.resolve(EXAMPLE));
        PathUtils.copyDirectory(EXAMPLE, copy);
        Files.writeString(
                copy.resolve("job.yaml"),
                "kafka: {bootstrap.servers: '" + TestBroker.shared().address() + "'}\n"
                        + Files.readString(EXAMPLE.resolve("job.yaml")));

        try (PostgresServer server = new PostgresServer(database);
                Session sql = new Session(server)) {
            String printed = new Shell(folder, server).run(String.join("", blocks("sh")), 0);

            assertThat(printed.lines().filter(line -> line.matches(" .*\\| +\\d+\\.\\d\\d")))
                    .containsExactlyElementsOf(
                            String.join("", blocks("text")).lines().toList());
            assertThat(printed.lines().filter(line -> line.matches("[a-z-]+ +2025-.*")))
                    .satisfiesExactly(
                            alder -> assertThat(alder)
                                    .matches("alder +2025-03-20 .* region +south +north .* undo \\S+ of .*wrong.csv"),
                            birch -> assertThat(birch)
                                    .matches("birch +2025-03-08 .* tier +basic +gold .*change .*late.csv"));
            assertThat(sql.columnsOf("customer_history"))
                    .endsWith("_changed jsonb", "_end_reason text", "_merged_into text");
            assertThat(sql.column("select concat_ws(' ', id, _changed, _end_reason, _merged_into) from customer_history"
                            + " where id in ('birch', 'cedar') order by id, valid_from"))
                    .containsExactly("birch changed", "birch [\"tier\"]", "cedar merged cedar-labs");
        }
    }

    private static List<String> blocks(String language) throws IOException {
        return Manual.blocks(EXAMPLE.resolve("README.md").toString(), "Closing the books", language);
    }
}
