package dev.retcon.input.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Origin;
import dev.retcon.input.codec.Codecs;
import dev.retcon.input.value.BadRecord;
import dev.retcon.input.value.Fields;
import dev.retcon.input.value.Leaf;
import dev.retcon.input.value.Node;
import dev.retcon.input.value.Utf8;
import dev.retcon.input.value.WallClocks;
import java.time.ZoneId;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The key, headers and timestamp of one Kafka record as nodes. Each is read only if a setting asks for it. */
public final class RecordParts {

    private final InputRecord record;
    private final Codecs codecs;
    private final NullValues nulls;
    private final ZoneId zone;
    private @Nullable Node key;

    public RecordParts(InputRecord record, Codecs codecs, NullValues nulls, ZoneId zone) {
        this.zone = zone;
        this.nulls = nulls;
        this.record = record;
        this.codecs = codecs;
    }

    NullValues nulls() {
        return nulls;
    }

    InputRecord record() {
        return record;
    }

    @Nullable
    Node timestamp() {
        long millis = record.timestamp();
        return millis < 0 ? null : Node.sinceEpoch(Leaf.ofJson(Long.toString(millis)), TimeUnit.MILLISECONDS);
    }

    @Nullable
    public Node key() {
        byte[] bytes = record.key();
        if (key == null && bytes != null) {
            key = WallClocks.inZone(codecs.readKey(bytes, record.headers()), zone);
        }
        return key;
    }

    /** Null also where the key cannot be read, for a caller that can do without it. */
    @Nullable
    Node fieldOfKey(FieldPath path) {
        try {
            return key() instanceof Fields fields ? path.find(fields) : null;
        } catch (BadRecord unreadable) {
            return null;
        }
    }

    @Nullable
    Node header(String name) {
        byte[] value = record.headers().get(name);
        if (value == null) {
            value = record.headers().entrySet().stream()
                    .filter(header -> header.getKey().strip().equalsIgnoreCase(name.strip()))
                    .min(Map.Entry.comparingByKey())
                    .map(Map.Entry::getValue)
                    .orElse(null);
        }
        return value == null
                ? null
                : Leaf.ofText(
                        Utf8.decode(value, "header " + BadRecord.show(name)).toString());
    }

    Origin origin() {
        byte[] file = record.headers().get(InputRecord.FILE_HEADER);
        String source = file != null
                ? new String(file, UTF_8)
                : record.topic() + '/' + record.partition() + '/' + record.offset();
        return new Origin(source, record.timestamp());
    }
}
