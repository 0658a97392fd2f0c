package dev.retcon.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.Table;
import dev.retcon.config.file.JobFile;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.Row;
import dev.retcon.engine.model.Value;
import dev.retcon.engine.timeline.report.Cause;
import dev.retcon.engine.timeline.report.Corrections;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Small tables and rows, and a record of what is written for them. */
public final class Tables {
    public static final Cause CHANGE = new Cause(Cause.Kind.CHANGE, "in/0/7");
    public static final Cause ERASE = new Cause(Cause.Kind.ERASE, "e1");

    public static final Key C1 = new Key("[\"c1\"]");

    public final List<OutputRecord> records = new ArrayList<>();
    public final List<String> reports = new ArrayList<>();

    /** The table {@code t} of the job {@code j}, with settings in YAML's flow style. */
    public static Table table(String settings) {
        String yaml = "{name: j, tables: {t: {inputs: [{topic: in, time: ts}], " + settings + "}}}";
        return JobFile.parse(yaml, Path.of(".").toAbsolutePath(), Map.of()).table("t");
    }

    /** Names in order, each followed by its JSON. */
    public static Row row(String... namesAndJson) {
        String[] names = new String[namesAndJson.length / 2];
        Value[] values = new Value[names.length];
        for (int i = 0; i < names.length; i++) {
            names[i] = namesAndJson[2 * i];
            values[i] = Literal.ofJson(json(namesAndJson[2 * i + 1]));
        }
        return new Row(names, values);
    }

    /** Apostrophes stand for quotes. */
    public static String json(String text) {
        return text.replace('\'', '"');
    }

    /** Key and value with apostrophes for quotes, and without what depends on the clock. */
    public static String shown(OutputRecord record) {
        String value = record.value() == null ? "tombstone" : new String(record.value(), UTF_8);
        return (new String(record.key(), UTF_8) + " " + value)
                .replaceFirst(",\"_revision\":\\d+,\"_recorded_at\":\"[-\\d]{10}T[:.\\d]{15}Z\"", "")
                .replace('"', '\'');
    }

    /** Gives the corrections of a key, which are written here. */
    public Function<Key, Corrections> writer(Table table) {
        TableWriter writer = new TableWriter(table, new Revisions(0));
        return key -> writer.forKey(key, records::add, reports::add);
    }

    List<String> on(String topicEnd) {
        return records.stream()
                .filter(record -> record.topic().endsWith(topicEnd))
                .map(Tables::shown)
                .toList();
    }
}
