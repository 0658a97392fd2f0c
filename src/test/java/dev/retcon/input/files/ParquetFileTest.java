package dev.retcon.input.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retcon.config.ColumnType;
import dev.retcon.config.Table;
import dev.retcon.config.file.JobFile;
import dev.retcon.testkit.Outcome;
import java.io.ByteArrayInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads what DuckDB writes. */
class ParquetFileTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"uncompressed", "snappy", "gzip", "zstd", "lz4"})
    void eachRowOfEachGroupIsARecord(String codec) throws Exception {
        Reading reading = Reading.of(parquet("select range as id, 'n' || range as name from range(5000)", codec));

        assertThat(reading.results).hasSize(5000).endsWith("5000 {'id':4999,'name':'n4999'}");
    }

    @Test
    void valuesKeepTheirMeaning() throws Exception {
        byte[] file = parquet("""
                select 'Zoë' as "First Name", true as b, 12.50::decimal(4,2) as d1, -123456789012345678901.5::decimal(30,1) as d2,
                    date '1969-12-31' as day, 0.1::float as f, 'nan'::double as g, [[1], [2, 3]] as l, map {'k': 1} as m,
                    {'x': [{'y': 'z'}]} as s, time '01:02:03.5' as t, timestamptz '2025-01-02 03:04:05.678+01' as ts1,
                    timestamp_ns '1969-12-31 23:59:59.5' as ts2, 18446744073709551615::ubigint as u,
                    uuid '00112233-4455-6677-8899-aabbccddeeff' as v, 'ab'::blob as w""", "zstd");

        assertThat(Reading.of(file).results).containsExactly("""
                1 {'First Name':'Zoë','b':true,'d1':12.5,'d2':-123456789012345678901.5,'day':'1969-12-31','f':0.1,'g':'NaN',\
                'l':[[1],[2,3]],'m':{'k':1},'s':{'x':[{'y':'z'}]},'t':'01:02:03.500000','ts1':'2025-01-02T02:04:05.678000Z',\
                'ts2':'1969-12-31T23:59:59.500000Z','u':18446744073709551615,'v':'00112233-4455-6677-8899-aabbccddeeff','w':'YWI='}""");
    }

    @Test
    void theInputSaysWhatANullMeansAndWhereALocalTimeLies() throws Exception {
        byte[] file = parquet("select 1 as id, null::text as name, timestamp '2025-01-02 03:04:05' as ts", "snappy");
        assertThatThrownBy(() -> Reading.of(file))
                .hasMessageContaining("with nulls")
                .hasMessageContaining("rows: full");

        List<Table> tables = JobFile.parse(
                        "{name: j, tables: {t: {key: id, inputs: {topic: in, time: ts, rows: full, time_zone: Europe/Paris}}}}",
                        Path.of(""),
                        Map.of())
                .tables();
        Reading reading = new Reading();
        new RecordFiles(tables, "in", Map.of(), UTF_8, CsvOptions.NONE, false)
                .read("data", new ByteArrayInputStream(file), reading);
        assertThat(reading.results).containsExactly("1 {'id':1,'name':null,'ts':'2025-01-02T03:04:05.000000'}");
    }

    @Test
    void initTakesTheTypesOfTheFile() throws Exception {
        parquet(
                "select range as id, date '2025-01-01' as updated_at, 1.5::decimal(9,2) as fee, '7' as code, null::boolean as vip, 'nan'::double as score from range(3)",
                "zstd");
        String file = folder.resolve("data.parquet").toString();
        String job = Outcome.of("init", file).succeeded().out();

        assertThat(job).contains("id: long", "decimal(9,2)", "code: string", "vip: boolean", "score: decimal");
        assertThat(Outcome.of(
                                "preview",
                                Files.writeString(folder.resolve("job.yaml"), job)
                                        .toString(),
                                file,
                                "--format",
                                "jsonl")
                        .succeeded()
                        .out())
                .hasLineCount(3);
    }

    @Test
    void aColumnThatArrowFoundEmptyIsText() {
        assertThat(ParquetValues.columns(Types.buildMessage()
                        .optional(PrimitiveTypeName.INT32)
                        .as(LogicalTypeAnnotation.unknownType())
                        .named("note")
                        .named("row")))
                .containsEntry("note", ColumnType.STRING);
    }

    @Test
    void aFileThatCannotBeReadIsNamed() throws Exception {
        byte[] whole = parquet("select 1 as id", "snappy");
        assertThatThrownBy(() -> Reading.of(Arrays.copyOf(whole, whole.length - 3)))
                .hasMessageContaining("cut short or damaged. Get a whole copy");
        assertThatThrownBy(() -> Reading.of(parquet("select 1 as id", "brotli")))
                .hasMessageContaining("codec BROTLI");
    }

    private byte[] parquet(String query, String codec) throws Exception {
        Path file = folder.resolve("data.parquet");
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement sql = duck.createStatement()) {
            sql.execute("SET autoinstall_known_extensions = false");
            sql.execute("copy (%s) to '%s' (format parquet, compression %s, row_group_size 2048)"
                    .formatted(query, file, codec));
        }
        return Files.readAllBytes(file);
    }
}
