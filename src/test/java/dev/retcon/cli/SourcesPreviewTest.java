package dev.retcon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.testkit.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SourcesPreviewTest {
    private static final String NAMES = "id,t,name\na,2025-01-02,Ilo\n";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            rows: full                  | 2025-01-03 | true
            rows: full                  | 2025-01-01 | false
            rows: partial               | 2025-01-03 | false
            rows: full, source: billing | 2025-01-03 | false
            """)
    void onlyAFullRowThatCanClearAnothersColumnIsWarnedOf(String billing, String day, boolean warns)
            throws IOException {
        Outcome preview = preview("", billing, "id,t,plan\na," + day + ",pro\n").succeeded();

        assertThat(preview.err().contains("full rows of billing clear \"name\""))
                .as(preview.err())
                .isEqualTo(warns);
    }

    @Test
    void aFileOfFullRowsNeedsTheColumnsOfItsOwnSource() throws IOException {
        String columns = "columns: {id: string, name: string, plan: string, mrr: long},";
        String plans = "id,t,plan\na,2025-01-03,pro\n";

        assertThat(preview(columns, "rows: full", plans).refused()).contains("its own source");
        assertThat(preview(columns, "rows: full, source: b, include: [plan, mrr]", plans)
                        .refused())
                .contains("no header for \"mrr\".");
        assertThat(preview(columns, "rows: full, source: b", plans, "--current")
                        .succeeded()
                        .out())
                .contains("a,Ilo,pro,");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2025-01-31T22:59:59Z | a,Ilo,    | 2
            2025-01-31T23:00:00Z | a,Ilo,pro | 1
            2025-02-28T23:00:00Z | a,Ilo,    | 0
            """)
    void aContractCountsFromItsFirstDayToItsEndInItsOwnZone(String now, String row, int waiting) throws IOException {
        Outcome preview = preview(
                        "time_type: date, columns: {id: string, name: string, plan: string},",
                        "source: b, rows: full, until: end, future: wait, time_zone: Europe/Paris",
                        "id,t,end,plan\na,2025-02-01,2025-03-01,pro\n",
                        "--current",
                        "--now",
                        now)
                .succeeded();

        assertThat(preview.out().lines().skip(1)).containsExactly(row);
        assertThat(preview.err().contains("wait for their time: " + waiting)).isEqualTo(waiting > 0);
    }

    @Test
    void withoutWaitAChangeAheadIsRejectedAndNowIsTheClocksTime() throws IOException {
        String plans = "id,t,plan\na,2025-01-05T12:00:00Z,pro\na,2025-06-01,max\n";

        Outcome preview = preview("", "source: b", plans, "--now", "2025-01-05", "--as-of", "now");

        assertThat(preview.err()).contains("set future: wait");
        assertThat(preview.out()).contains("a,Ilo,").doesNotContain("pro");
        assertThat(preview("time_type: number,", "future: wait", plans).err()).contains("is not for time_type: number");
    }

    @Test
    void clearingAPreferredValueIsNoLoss() throws IOException {
        String names = "id,t,name\na,2025-01-03,Other\na,2025-01-04,-\n";

        assertThat(preview("prefer: {name: [b]},", "source: b, null_values: ['-']", names, "--explain", "--key", "a")
                        .succeeded()
                        .out()
                        .lines()
                        .skip(1))
                .hasSize(3)
                .allMatch(line -> line.contains("opened a version"));
    }

    private Outcome preview(String table, String billing, String plans, String... options) throws IOException {
        String job =
                "{name: j, tables: {t: {key: [id], %s inputs: [{topic: crm, time: t}, {topic: billing, time: t, %s}]}}}";
        List<String> line = new ArrayList<>(List.of(
                "preview",
                write("job.yaml", job.formatted(table, billing)),
                write("names.csv", NAMES),
                write("plans.csv", plans),
                "--topic",
                "crm",
                "--topic",
                "billing",
                "--format",
                "csv"));
        line.addAll(List.of(options));
        return Outcome.of(line.toArray(String[]::new));
    }

    private String write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text).toString();
    }
}
