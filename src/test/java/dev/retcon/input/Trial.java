package dev.retcon.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.config.Table;
import dev.retcon.config.file.JobFile;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Edit;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.Patch;
import dev.retcon.engine.model.Position;
import dev.retcon.engine.model.Rejection;
import dev.retcon.engine.model.Version;
import dev.retcon.engine.timeline.MemoryPageStore;
import dev.retcon.engine.timeline.Timeline;
import dev.retcon.engine.timeline.report.Corrections;
import dev.retcon.input.watch.Observations;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A table's decoders and all that they gave. Records and results are written with single quotes for JSON's double
 * ones, and a change reads {@code KIND key patch}.
 */
final class Trial implements Decoded {
    /** The Kafka timestamp of every record: 2026-01-01T00:00:00Z. */
    static final long NOW = 1_767_225_600_000L;

    final Table table;
    final List<Key> keys = new ArrayList<>();
    final List<Change> changes = new ArrayList<>();
    final List<Rejection> rejections = new ArrayList<>();

    private final List<RecordDecoder> decoders = new ArrayList<>();
    private final List<String> results = new ArrayList<>();
    private long offset;

    /** @param settings a table of a job file, as the inside of a YAML flow map */
    Trial(String settings) {
        this("", settings);
    }

    /** @param job more settings of the job, each followed by a comma */
    Trial(String job, String settings) {
        table = JobFile.parse("{name: trial, " + job + " tables: {t: {" + settings + "}}}", Path.of("."), Map.of())
                .table("t");
        table.inputs().forEach(input -> decoders.add(new RecordDecoder(table, input)));
    }

    /** A table with the key {@code id} and one JSON input with the time {@code t}. */
    static Trial of(String table, String input) {
        return new Trial("key: [id], inputs: [{topic: in, time: t, " + input + "}], " + table);
    }

    /** The same, with whole numbers as times. */
    static Trial numbered(String input) {
        return of("time_type: number", input);
    }

    static byte[] json(String text) {
        return text.replace('\'', '"').getBytes(UTF_8);
    }

    /** What the record gives, one result after the other. */
    String send(String value) {
        return send(null, json(value), Map.of());
    }

    String send(String key, String value) {
        return send(key == null ? null : json(key), value == null ? null : json(value), Map.of());
    }

    String send(byte[] key, byte[] value, Map<String, byte[]> headers) {
        return sendTo("in", key, value, headers);
    }

    String sendTo(String topic, byte[] key, byte[] value, Map<String, byte[]> headers) {
        results.clear();
        InputRecord record = new InputRecord(topic, 0, offset++, NOW, key, value, headers);
        for (int i = 0; i < decoders.size(); i++) {
            if (table.inputs().get(i).topic().equals(topic)) {
                decoders.get(i).decode(record, this);
            }
        }
        return String.join("; ", results);
    }

    Position position() {
        return changes.get(changes.size() - 1).position();
    }

    /** The time of the last change of a table of timestamps. */
    String time() {
        return Instant.EPOCH
                .plusSeconds(Math.floorDiv(position().time(), 1_000_000))
                .plusNanos(Math.floorMod(position().time(), 1_000_000) * 1_000L)
                .toString();
    }

    List<String> warnings() {
        return observations().warnings(table, () -> Observations.NONE);
    }

    Observations observations() {
        return decoders.stream()
                .map(decoder -> decoder.watch().observations())
                .reduce(Observations.NONE, Observations::plus);
    }

    Rejection rejection() {
        return rejections.get(rejections.size() - 1);
    }

    /** The history that all changes so far give their one key. */
    List<Version> versions() {
        assertThat(Set.copyOf(keys)).hasSize(1);
        Timeline timeline = new Timeline(table.rules());
        MemoryPageStore store = new MemoryPageStore();
        changes.forEach(change -> timeline.apply(store, new ArrayList<>(List.of(change)), Corrections.UNHEARD));
        List<Version> versions = new ArrayList<>();
        timeline.versions(new Key("[1]"), store, versions::add);
        return versions;
    }

    @Override
    public void change(Key key, Change change) {
        keys.add(key);
        changes.add(change);
        results.add((change.kind() + " " + key.json() + " " + spell(change.patch())).replace('"', '\''));
    }

    @Override
    public void rejected(Rejection rejection) {
        rejections.add(rejection);
        results.add(rejection.reason().label());
    }

    @Override
    public void skipped() {
        results.add("skipped");
    }

    /** A patch has bare names, unlike the JSON of a value that is replaced whole. */
    private static String spell(Edit edit) {
        if (edit instanceof Patch patch) {
            return IntStream.range(0, patch.size())
                    .mapToObj(i -> patch.name(i) + "=" + spell(patch.value(i)))
                    .collect(Collectors.joining(" ", "{", "}"));
        }
        if (edit instanceof Literal) {
            return edit.toString();
        }
        return edit instanceof Edit.Clear ? "CLEAR" : edit instanceof Edit.Keep ? "KEEP" : "DIFF";
    }
}
