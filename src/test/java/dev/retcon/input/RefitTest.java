package dev.retcon.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retcon.config.Table;
import dev.retcon.config.file.JobFile;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Patch;
import dev.retcon.engine.model.Rejection;
import dev.retcon.input.mapping.Refit;
import dev.retcon.job.settings.RecordedTable;
import dev.retcon.job.settings.SettingsEdit;
import dev.retcon.job.settings.TableSettings;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RefitTest {
    private static final String RECORD = """
            {"id":"Ana","ts":1700000000000,"mail":" A@x.org","n":"7","day":"2025-03-26","gone":null,"home":{"zip":1},"tags":["b","a"]}""";
    private static final String HASHED =
            "fields: {mail: {from: mail, apply: [trim, hmac]}}, hmac_key: a-secret-that-is-long-enough-to-serve";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                        | ''                       | ''                            | exclude: [mail]
            ''                        | ''                       | ''                            | fields: {email: mail}
            ''                        | ''                       | ''                            | include: [n]
            ''                        | ''                       | mail: string, N: long         | ''
            ''                        | ''                       | ''                            | fields: {mail: {from: mail, apply: [trim, lower]}}
            ''                        | ''                       | ''                            | HASHED
            ''                        | HASHED                   | ''                            | HASHED
            ''                        | 'fields: {a: mail, b: n}' | ''                           | 'fields: {c: mail, d: n}'
            ''                        | 'fields: {a: {from: [x, mail], apply: [trim, lower]}, b: n}' | '' | 'fields: {c: {from: [x, mail], apply: [trim, lower]}, b: n}'
            ''                        | ''                       | ''                            | 'fields: {tags: {apply: [sort]}, n: {map: {7: 8}}, day: {null_values: [2025-03-26]}, home: {map: {a: b}}}'
            ''                        | 'fields: {n: {map: {7: 8}}}' | ''                        | 'fields: {n: {map: {7: 8}}}'
            n: long, gone: long       | ''                       | n: string, gone: date         | ''
            n: string, day: date      | ''                       | n: decimal, day: timestamp    | ''
            n: long, home: json       | ''                       | m: decimal, home: json        | fields: {m: n}
            """)
    void aKeptChangeBecomesWhatItsRecordWouldNowGive(String oldColumns, String oldInput, String columns, String input) {
        Table before = table(oldColumns, oldInput);
        Table after = table(columns, input);
        assertThat(refit(before, after)).isEqualTo(decoded(after));
    }

    @ParameterizedTest
    @CsvSource({"mail: long, mail", "home: string, home"})
    void aValueThatDoesNotFitIsRefusedAndNotQuoted(String columns, String named) {
        assertThatThrownBy(() -> refit(table("", ""), table(columns, "")))
                .hasMessageContaining("value of " + named)
                .hasMessageNotContaining("x.org");
    }

    @Test
    void aValueThatMayHaveBeenMappedAlreadyIsRefused() {
        Table table = table("", "fields: {n: {map: {7: 8, 8: 9}}}");

        assertThatThrownBy(() -> refit(table, table)).hasMessageContaining("value of n may or may not");
    }

    @Test
    void aKeyIsCleanedAsItsRecordsAre() {
        assertThat(Refit.key(table("", "fields: {id: {from: id, apply: [lower]}}"), new Key("[\"Ana\"]")))
                .isEqualTo(new Key("[\"ana\"]"));
    }

    private static Patch refit(Table before, Table after) {
        RecordedTable recorded = TableSettings.record(before, Map.of());
        Map<String, String> types = new HashMap<>();
        recorded.types().forEach((column, type) -> types.put(column, type.toString()));
        Map<String, String> fields = new HashMap<>();
        new SettingsEdit("t", recorded, TableSettings.record(after, Map.of()))
                .oldSourceFields("in")
                .forEach((column, from) -> fields.put(column, String.join(" or ", from)));
        return new Refit(after, after.inputs().get(0), types, fields).apply(decoded(before));
    }

    private static Table table(String columns, String input) {
        String yaml = "{name: j, tables: {t: {key: [id], %s inputs: [{topic: in, time: ts, %s}]}}}"
                .formatted(columns.isEmpty() ? "" : "columns: {" + columns + "},", input.replace("HASHED", HASHED));
        return JobFile.parse(yaml, Path.of(".").toAbsolutePath(), Map.of()).table("t");
    }

    private static Patch decoded(Table table) {
        List<Patch> patches = new ArrayList<>();
        InputRecord record = new InputRecord("in", 0, 0, -1, null, RECORD.getBytes(StandardCharsets.UTF_8), Map.of());
        new RecordDecoder(table, table.inputs().get(0)).decode(record, new Decoded() {
            @Override
            public void change(Key key, Change change) {
                patches.add(change.patch());
            }

            @Override
            public void rejected(Rejection rejection) {
                throw new AssertionError(rejection.message());
            }

            @Override
            public void skipped() {
                throw new AssertionError("skipped");
            }
        });
        return patches.get(0);
    }
}
