package dev.retcon.engine.timeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.engine.model.InputRecord;
import dev.retcon.reference.OutputChecker;
import dev.retcon.reference.Settings;
import dev.retcon.simulation.MemoryJob;
import dev.retcon.simulation.Product;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A third opinion, from DuckDB: the window query by which a warehouse builds such a history from all events. */
class WindowSqlTest {
    private static final Settings TABLE = Settings.of("""
            key: [id]
            columns: {name: string, email: string, score: long}
            new_version: on_event
            inputs: [{topic: in, time: ts, nulls: ignore, exclude: [arrival]}]
            """);

    private static final String HISTORY = """
            WITH filled AS (
                SELECT id, ts,
                       last_value(name IGNORE NULLS) OVER so_far AS name,
                       last_value(email IGNORE NULLS) OVER so_far AS email,
                       last_value(score IGNORE NULLS) OVER so_far AS score,
                       strftime(epoch_ms(ts), '%Y-%m-%dT%H:%M:%S.%fZ') AS valid_from
                FROM read_json(?)
                WINDOW so_far AS (PARTITION BY id ORDER BY ts, arrival ROWS UNBOUNDED PRECEDING)
                QUALIFY arrival = max(arrival) OVER (PARTITION BY id, ts)
            ), ended AS (
                SELECT *, lead(valid_from) OVER (PARTITION BY id ORDER BY ts) AS valid_to FROM filled
            )
            SELECT json_object(
                       'id', id, 'name', name, 'email', email, 'score', score,
                       'valid_from', valid_from, 'valid_to', valid_to, 'is_current', valid_to IS NULL,
                       'version_id', left(sha256(json_array(id, valid_from)::VARCHAR), 32))::VARCHAR
            FROM ended
            """;

    @Test
    void onEventWithNullsIgnoredIsTheLastValueOfEachColumnUntilTheNextStart(@TempDir Path folder)
            throws IOException, SQLException {
        Random random = new Random(1);
        List<String> events = new ArrayList<>();
        OutputChecker history = OutputChecker.of(TABLE, "history", "upsert");
        Product product = new MemoryJob(Paging.DEFAULT);
        product.edit(Map.of("t", TABLE));
        for (int arrival = 0; arrival < 5_000; arrival++) {
            events.add(event(arrival, random));
            byte[] value = events.get(arrival).getBytes(UTF_8);
            product.append(List.of(new InputRecord("in", 0, arrival, 1_750_000_000_000L, null, value, Map.of())));
            product.settle().records().stream()
                    .filter(record -> record.topic().endsWith("history.upsert"))
                    .forEach(record -> history.accept(0, requireNonNull(record.key()), record.value()));
        }

        List<String> expected = query(Files.write(folder.resolve("events.jsonl"), events));

        assertThat(expected).as("versions, some made of several events").hasSizeBetween(3_000, 4_900);
        assertThat(history.rows()).isEqualTo(expected);
    }

    private static String event(int arrival, Random random) {
        return "{\"id\":\"c%d\",\"ts\":%d,\"arrival\":%d%s%s%s}"
                .formatted(
                        random.nextInt(25),
                        1_742_992_305_822L + 86_400_123L * random.nextInt(400) / 10,
                        arrival,
                        field("name", "\"name " + random.nextInt(3) + "\"", random),
                        field("email", "\"" + random.nextInt(1_000) + "@example.com\"", random),
                        field("score", Integer.toString(random.nextInt(100)), random));
    }

    private static String field(String name, String value, Random random) {
        return switch (random.nextInt(4)) {
            case 0 -> ",\"" + name + "\":" + value;
            case 1 -> ",\"" + name + "\":null";
            default -> "";
        };
    }

    private static List<String> query(Path events) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
                PreparedStatement statement = duckDb.prepareStatement(HISTORY)) {
            statement.setString(1, events.toString());
            try (ResultSet result = statement.executeQuery()) {
                while (result.next()) {
                    rows.add(result.getString(1));
                }
            }
        }
        return rows.stream().sorted().toList();
    }
}
