package dev.retcon.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.config.Table;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.Row;
import dev.retcon.engine.model.Value;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ColumnEncoderTest {
    private static final List<String> NAMES = List.of("a", "b", "c", "d", "e");

    @ParameterizedTest
    @ValueSource(
            strings = {"key: [id]", "key: [id], columns: {id: string, d: string, a: string, c: string, b: string}"})
    void aRowIsTheSameWhateverWasWrittenBefore(String settings) {
        Table table = Tables.table(settings);
        ColumnEncoder patching = new ColumnEncoder(table, Dialect.PLAIN);
        Random random = new Random(1);
        Row row = Row.EMPTY;
        for (int i = 0; i < 2_000; i++) {
            row = next(row, random);
            if (random.nextInt(4) == 0) {
                patching.key(Tables.C1);
            }

            assertThat(encoded(patching, row)).isEqualTo(encoded(new ColumnEncoder(table, Dialect.PLAIN), row));
        }
    }

    private static Row next(Row row, Random random) {
        if (random.nextInt(5) == 0) {
            return row;
        }
        Row shaped = row;
        if (random.nextInt(4) == 0) {
            String[] names = NAMES.stream().filter(name -> random.nextBoolean()).toArray(String[]::new);
            shaped = new Row(names, Stream.of(names).map(row::get).toArray(Value[]::new));
        }
        Value[] values = shaped.values();
        Arrays.setAll(
                values,
                i -> values[i] == null || random.nextInt(3) == 0
                        ? Literal.ofText("x".repeat(random.nextInt(9)))
                        : values[i]);
        return shaped.with(values);
    }

    private static String encoded(ColumnEncoder encoder, Row row) {
        JsonBuffer out = new JsonBuffer();
        encoder.add(out, row);
        return new String(out.toBytes(), UTF_8);
    }
}
