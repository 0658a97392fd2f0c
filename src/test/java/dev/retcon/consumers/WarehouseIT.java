package dev.retcon.consumers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.testkit.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the manual's queries for a warehouse that can only append, in DuckDB. */
class WarehouseIT {
    private static final String JOB = """
            name: crm
            tables:
              customer:
                key: [customer_id]
                time_type: number
                inputs: [{topic: in, time: ts, delete_when: {op: delete}, erase_when: {op: erase}}]
            """;

    /** c1 is split and then deleted. c2 loses a version to a tie, and is then erased up to the middle of its life. */
    private static final List<String> FILES = List.of(
            "customer_id,ts,email,tier\nc1,10,a@example.com,free\nc1,30,,gold\n"
                    + "c2,10,secret@example.com,free\nc2,15,,plus\nc2,30,,gold\nc2,40,new@example.com,\n",
            "customer_id,ts,email,tier\nc1,20,b@example.com,\nc2,15,,free\n",
            "customer_id,ts,op\nc1,40,delete\nc2,20,erase\n");

    private static final List<String> HISTORY = List.of(
            "c1 a@example.com free 10 20",
            "c1 b@example.com free 20 30",
            "c1 b@example.com gold 30 40",
            "c2 gold 30 40",
            "c2 new@example.com gold 40");

    @TempDir
    Path folder;

    @Test
    void theLogGivesTheTableBeforeAndAfterAPurge() throws Exception {
        List<String> documented = Manual.statements("Warehouses that only append");
        String history = "SELECT concat_ws(' ', customer_id, email, tier, valid_from, valid_to) FROM ("
                + documented.get(0) + ") ORDER BY 1";
        String secrets = "SELECT email FROM changes WHERE email LIKE 'secret%'";
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
                Statement sql = duckDb.createStatement()) {
            sql.execute("CREATE TABLE changes AS SELECT * FROM read_json('" + log() + "')");
            // A sink that delivers at least once repeats records.
            sql.execute("INSERT INTO changes SELECT * FROM changes");
            assertThat(column(sql, history)).isEqualTo(HISTORY);
            assertThat(column(sql, secrets)).isNotEmpty();

            sql.execute(documented.get(1));
            assertThat(column(sql, secrets)).isEmpty();
            assertThat(column(sql, history)).isEqualTo(HISTORY);
        }
    }

    private Path log() throws IOException {
        List<String> call = new ArrayList<>(List.of("preview", "--changes", "--format", "jsonl"));
        call.add(Files.writeString(folder.resolve("job.yaml"), JOB).toString());
        for (String file : FILES) {
            call.add(Files.writeString(folder.resolve(call.size() + ".csv"), file)
                    .toString());
        }
        String log = Outcome.of(call.toArray(String[]::new)).succeeded().out();
        return Files.writeString(folder.resolve("changes.jsonl"), log);
    }

    private static List<String> column(Statement sql, String query) throws SQLException {
        List<String> values = new ArrayList<>();
        try (ResultSet rows = sql.executeQuery(query)) {
            while (rows.next()) {
                values.add(rows.getString(1));
            }
        }
        return values;
    }
}
