package dev.retcon.input.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.testkit.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HeaderCheckTest {
    @TempDir
    Path folder;

    @Test
    void fullRowsThatLackAColumnAreRefusedUnlessForced() throws IOException {
        String csv = "ID,Updated At,First Name,Teir\n1,5,Ansa,gold\n";

        assertThat(preview("full", csv).refused()).contains("no header for \"tier\"", "is \"Teir\"", "--force");
        assertThat(preview("full", csv, "--force").succeeded().out())
                .contains("Ansa")
                .doesNotContain("gold");
        assertThat(preview("full", csv, "--set", "tier=free").succeeded().out()).contains("free");
    }

    @Test
    void partialRowsAreWarnedOfOnlyBesideASpareHeader() throws IOException {
        assertThat(preview("partial", "id,updated_at,first_name,teir\n1,5,Ansa,gold\n")
                        .succeeded()
                        .err())
                .startsWith("warning: ")
                .contains("\"tier\"", "\"teir\"");
        assertThat(preview("partial", "id,updated_at,first_name\n1,5,Ansa\n")
                        .succeeded()
                        .err())
                .doesNotContain("header")
                .contains("no record has fed the column \"tier\".");
    }

    @Test
    void twoHeadersThatCouldFeedOneColumnAreRefused() throws IOException {
        assertThat(preview("partial", "id,updated_at,First Name,FirstName\n1,5,Ansa,\n")
                        .refused())
                .contains("\"First Name\", \"FirstName\"");
    }

    @Test
    void anExactHeaderWinsEvenWhereItsCellIsEmpty() throws IOException {
        assertThat(preview("partial", "id,updated_at,first_name,FirstName\n1,5,,other\n")
                        .succeeded()
                        .out())
                .doesNotContain("other");
    }

    private Outcome preview(String rows, String csv, String... options) throws IOException {
        Path job = Files.writeString(
                folder.resolve("job.yaml"),
                "{name: j, tables: {t: {key: id, time_type: number, columns: {first_name: string, tier: string},"
                        + " inputs: {topic: in, time: updated_at, rows: " + rows + "}}}}");
        Path file = Files.writeString(folder.resolve("a.csv"), csv);
        return Outcome.of(Stream.concat(Stream.of("preview", job.toString(), file.toString()), Stream.of(options))
                .toArray(String[]::new));
    }
}
