package dev.retcon.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.testkit.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Takes the steps of each example's README on the real job, and checks what the README says of them. */
@Timeout(120)
class ExamplesIT {
    @TempDir
    Path scratch;

    @Test
    void lateFiles() throws IOException {
        Example example = new Example("late-files", scratch);
        example.load("in", "1.json");
        example.load("in", "3.json");
        example.runOnce();
        assertThat(withoutLoadTime(example.show())).isEqualTo(example.expected("history-before"));

        example.load("in", "2.json");
        example.runOnce();
        assertThat(withoutLoadTime(example.show())).isEqualTo(example.expected("history"));
        example.assertShows("current", "--current");
        assertThat(withoutLoadTime(example.show("--changes").stream()
                        .filter(record -> record.contains("\"_action\":\"DELETE\""))
                        .toList()))
                .containsExactlyInAnyOrderElementsOf(example.expected("history-before"));
    }

    @Test
    void warehouseStream() throws Exception {
        Example example = new Example("warehouse-stream", scratch);
        loadStreams(example, 1);
        example.runOnce();
        try (RevenueQuery query = new RevenueQuery(example.statements("revenue.sql"))) {
            query.await(Map.of("web", "37.50", "store", "30.00"));
            loadStreams(example, 2);
            example.runOnce();
            query.await(Map.of("web", "34.50", "app", "12.00"));
        }
        example.assertShows("orders", "--table", "orders", "--current");
        example.assertShows("order_items", "--table", "order_items", "--current");
        example.assertShows("customers", "--table", "customers");

        int commits = example.job().records("commits").size();
        Outcome idle = example.runOnce();
        assertThat(idle.out()).contains("Nothing new");
        assertThat(idle.err()).doesNotContain("Flink");
        assertThat(example.job().records("commits")).hasSize(commits);
        String[] status = example.job().command("status").succeeded().out().split("Recent runs:\\R");
        assertThat(status[0].lines())
                .filteredOn(line -> line.endsWith("caught up"))
                .hasSize(3);
        assertThat(status[1].lines()).hasSize(2);
    }

    @Test
    void seasons() throws IOException {
        Example example = new Example("seasons", scratch);
        example.load("in", "2021.csv");
        example.load("in", "2023.csv");
        example.runOnce();
        List<String> earlier = example.show("--changes");

        example.load("in", "2024.csv");
        example.runOnce();
        example.assertShows("history-before");
        assertThat(example.show("--changes"))
                .filteredOn(record -> !earlier.contains(record))
                .as("what 2024 wrote, of which nothing is Bo's closed row")
                .isNotEmpty()
                .noneMatch(record -> record.contains("\"end_season\":2021"));

        List<Integer> written = recordCounts(example);
        example.load("in", "2024.csv");
        example.runOnce();
        assertThat(recordCounts(example)).isEqualTo(written);

        example.load("in", "2022.csv");
        example.runOnce();
        example.assertShows("history");
    }

    @Test
    void nightlyExports() throws IOException {
        Example example = new Example("nightly-exports", scratch);
        example.load("export", "2025-06-01.csv", "--taken", "2025-06-01");
        example.load("export", "2025-06-03.csv", "--taken", "2025-06-03");
        example.runOnce();
        example.assertShows("history-before");

        example.load("export", "2025-06-02.csv", "--taken", "2025-06-02");
        example.runOnce();
        example.assertShows("history");
        assertThat(example.show("--changes"))
                .filteredOn(record -> record.contains("Alder"))
                .hasSize(1);
    }

    @Test
    void salesforce() throws IOException {
        Example example = new Example("salesforce", scratch);
        example.load("live", "live.jsonl");
        example.load("export", "export.csv");
        example.runOnce();
        example.assertShows("history");
        assertThat(example.show("--current")).hasSize(2).noneMatch(row -> row.contains("Cedar Labs"));
    }

    @Test
    void hubspot() throws IOException {
        Example example = new Example("hubspot", scratch);
        example.load("webhooks", "webhooks.jsonl");
        example.runOnce();
        example.assertShows("contact-before", "--table", "contact");
        List<String> earlier = example.show("--table", "contact", "--changes");

        example.load("webhooks", "erasure.jsonl");
        example.runOnce();
        example.assertShows("contact", "--table", "contact");
        example.assertShows("company", "--table", "company");
        assertThat(example.show("--table", "contact", "--changes"))
                .filteredOn(record -> !earlier.contains(record))
                .noneMatch(record -> record.contains("pavel"))
                .last()
                .asString()
                .contains("\"objectId\":\"102\"", "\"_action\":\"ERASE\"");
    }

    @Test
    void threeSystems() throws Exception {
        Example example = new Example("three-systems", scratch);
        example.load("tickets", "tickets.jsonl");
        example.load("contracts", "contracts.csv");
        example.load("accounts", "accounts.jsonl");
        example.runOnce();
        example.assertShows("history");

        Path history = Files.write(scratch.resolve("history.jsonl"), example.show());
        String query = example.statements("revenue.sql").get(0).replace("history.jsonl", history.toString());
        List<String> revenue = new ArrayList<>();
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
                Statement sql = duckDb.createStatement();
                ResultSet rows = sql.executeQuery(query)) {
            while (rows.next()) {
                revenue.add(rows.getString(1) + " " + rows.getString(2) + " " + rows.getString(3));
            }
        }
        assertThat(revenue)
                .containsExactly(
                        "2025-01 team 350",
                        "2025-02 starter 40",
                        "2025-02 team 350",
                        "2025-03 business 500",
                        "2025-03 team 150",
                        "2025-04 business 500");
    }

    @Test
    void fromDbt() throws IOException {
        Example example = new Example("from-dbt", scratch);
        example.load("snapshot", "snapshot.csv");
        example.load("live", "live.jsonl");
        example.runOnce();
        example.assertShows("history");
    }

    private static void loadStreams(Example example, int day) {
        String exported = "EXPORTED_AT=2025-06-0" + day + "T02:00:00Z";
        for (String table : List.of("orders", "order_items", "customers")) {
            example.load(table + ".stream", table + "-" + day + ".csv", "--set", exported);
        }
    }

    private static List<Integer> recordCounts(Example example) {
        return Stream.of("player.history", "player.changes", "player.current")
                .map(topic -> example.job().records(topic).size())
                .toList();
    }

    /** Drops the load time, which differs from run to run, and the columns of the retract log that follow it. */
    private static List<String> withoutLoadTime(List<String> rows) {
        assertThat(rows).allMatch(row -> row.matches(".*,\"LOADED_AT\":\"\\d{4}-[^\"]+Z\".*"));
        return rows.stream().map(row -> row.replaceAll(",\"LOADED_AT\".*", "}")).toList();
    }
}
