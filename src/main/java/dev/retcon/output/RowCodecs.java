package dev.retcon.output;

import dev.retcon.config.Output;
import dev.retcon.config.Table;
import java.util.EnumMap;
import java.util.Map;

/**
 * Makes the codecs of one table. Those of one dialect share an encoder: the current row has the values of the open
 * version, so the encoder can reuse the bytes that it has just written.
 */
final class RowCodecs {
    private final Table table;
    private final Map<Dialect, RowEncoder> encoders = new EnumMap<>(Dialect.class);

    RowCodecs(Table table) {
        this.table = table;
    }

    RowCodec of(Output output) {
        if (output.schema() == Output.Schema.AVRO) {
            return new AvroRowCodec(table, output);
        }
        Dialect dialect = output.schema() == Output.Schema.CONNECT ? Dialect.CONNECT : Dialect.PLAIN;
        return new JsonRowCodec(
                table, output, dialect, encoders.computeIfAbsent(dialect, first -> new RowEncoder(table, dialect)));
    }
}
