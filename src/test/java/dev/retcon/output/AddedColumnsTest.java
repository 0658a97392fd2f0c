package dev.retcon.output;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.config.Table;
import dev.retcon.config.file.JobFile;
import dev.retcon.engine.model.Ending;
import dev.retcon.engine.model.Row;
import dev.retcon.engine.model.Version;
import dev.retcon.engine.timeline.report.Corrections;
import dev.retcon.testkit.MemoryRegistry;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The columns of {@code add_columns} in each encoding. */
class AddedColumnsTest {
    private static final List<String> ADDED = List.of("_changed", "_end_reason", "_merged_into");
    private static final String JOB = """
            name: j
            schema_registry: {url: '%s'}
            tables:
              t:
                key: id
                columns: {tier: string}
                add_columns: [_changed, _end_reason, _merged_into]
                inputs: {topic: in, time: ts, rows: full}
                outputs: [{topic: out, rows: history, style: %s, schema: %s}]
            """;

    @AutoClose
    private final MemoryRegistry registry = new MemoryRegistry();

    @ParameterizedTest
    @CsvSource({"upsert, avro", "retract, avro", "upsert, connect", "retract, connect"})
    void areWrittenAndReadBack(String style, String schema) {
        Table table = JobFile.parse(JOB.formatted(registry.url(), style, schema), Path.of(""), Map.of())
                .table("t");
        Row row = Tables.row("tier", "'gold'");
        Tables out = new Tables();
        Corrections corrections = out.writer(table).apply(Tables.C1);

        Ending merged = new Ending(Ending.Why.MERGED, "7");
        corrections.history(null, new Version(row, 1, 2L, false, null, List.of("tier"), merged), Tables.CHANGE);
        corrections.history(null, new Version(row, 3, null, true, null, null, null), Tables.CHANGE);

        RowCodec codec = RowCodec.of(table, table.outputs().get(0));
        assertThat(out.records)
                .map(record -> codec.read(record.value()).get(ADDED).toString())
                .containsExactly(Tables.json("[['tier'], 'merged', '7']"), "[null, null, null]");
    }
}
