package dev.retcon.bench.extra;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.retcon.bench.Contender;
import dev.retcon.bench.InputTopic;
import dev.retcon.bench.Rig;
import dev.retcon.bench.Setup;
import dev.retcon.bench.Trial;
import dev.retcon.bench.check.RowHash;
import dev.retcon.bench.report.Finding;
import dev.retcon.bench.report.Report;
import dev.retcon.bench.report.Run;
import dev.retcon.bench.workload.Attribute;
import dev.retcon.bench.workload.Workload;
import dev.retcon.config.Output;
import dev.retcon.reference.Json;
import dev.retcon.testkit.Avro;
import dev.retcon.testkit.MemoryRegistry;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;

/**
 * {@code wide} as Avro in and out against JSON in and out, in turns and with the same declared columns. A registry is
 * asked only at the start, so one in this process serves. Avro's own library writes the input and reads the output.
 */
public final class AvroRace {
    private static final Schema EVENT = Avro.schema(
            "{'type':'record','name':'Event','fields':[{'name':'id','type':'string'},{'name':'ts','type':'long'},"
                    + Attribute.each(column -> "{'name':'" + column + "','type':['null','string']}") + "]}");

    private AvroRace() {}

    public static Finding measure(Rig rig) throws Exception {
        String subject = "`wide` as Avro in and out, against JSON";
        List<Double> ratios = new ArrayList<>();
        double scale = rig.options().scale();
        try (InputTopic avroInput = new InputTopic(rig, Workload.WIDE, scale, encoder(rig.registry()));
                InputTopic jsonInput = new InputTopic(rig, Workload.WIDE, scale)) {
            avroInput.sendMeasured();
            jsonInput.sendMeasured();
            // Turn 0 warms up.
            for (int turn = 0; turn <= rig.options().runs(); turn++) {
                Run ofJson = run(rig, jsonInput, Output.Schema.NONE);
                Run ofAvro = run(rig, avroInput, Output.Schema.AVRO);
                if (ofJson.ending() == Run.Ending.WRONG || ofAvro.ending() == Run.Ending.WRONG) {
                    return Finding.wrong(subject);
                } else if (turn > 0) {
                    // Within a turn, since the machine's speed drifts from one to the next.
                    ratios.add(ofAvro.rate() / ofJson.rate());
                }
            }
        }
        ratios.sort(null);
        int last = ratios.size() - 1;
        double median = (ratios.get(last / 2) + ratios.get(ratios.size() / 2)) / 2;
        String figure = Report.text("%.2f times the rate (%.2f to %.2f)", median, ratios.get(0), ratios.get(last));
        return Finding.judged(subject, figure, "at least 1", median >= 1);
    }

    /** Spells a written row as {@link RowHash} takes it. For one thread. */
    public static UnaryOperator<byte[]> toJson(MemoryRegistry registry) {
        Map<Integer, Schema> schemas = new HashMap<>();
        return bytes -> {
            Schema schema = schemas.computeIfAbsent(Avro.idOf(bytes), id -> Avro.schema(registry.schema(id)));
            GenericRecord row = Avro.read(bytes, schema);
            for (String time : List.of("valid_from", "valid_to")) {
                if (row.hasField(time) && row.get(time) instanceof Long micros) {
                    row.put(time, Instant.ofEpochMilli(micros / 1000).toString());
                }
            }
            return row.toString().getBytes(UTF_8);
        };
    }

    private static Run run(Rig rig, InputTopic input, Output.Schema schema) throws Exception {
        try (Trial trial = new Trial(rig, Contender.RETCON, input, new Setup(null, false, schema))) {
            Run run = trial.run(rig.profile(), read -> {});
            Rig.progress("%s: %s", schema == Output.Schema.AVRO ? "Avro" : "JSON", run);
            return run;
        }
    }

    private static Function<String, byte[]> encoder(MemoryRegistry registry) {
        int id = registry.add("events", EVENT.toString());
        return json -> {
            GenericRecord event = new GenericData.Record(EVENT);
            for (Map.Entry<String, JsonNode> field : Json.parse(json).properties()) {
                JsonNode value = field.getValue();
                event.put(field.getKey(), value.isNumber() ? (Object) value.asLong() : value.asText());
            }
            return Avro.framed(id, Avro.bytes(EVENT, event));
        };
    }
}
