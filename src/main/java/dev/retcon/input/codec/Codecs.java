package dev.retcon.input.codec;

import dev.retcon.config.RegistrySettings;
import dev.retcon.engine.model.Reason;
import dev.retcon.input.registry.SchemaId;
import dev.retcon.input.registry.SchemaRegistry;
import dev.retcon.input.value.BadRecord;
import dev.retcon.input.value.Limits;
import dev.retcon.input.value.Node;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads each key and value with the codec of the schema that it names, or else as JSON. For one thread. A failure of
 * the registry is thrown and not turned into a rejection, because the record itself may be good.
 */
public final class Codecs {
    private static final int MOST_SCHEMAS = 1_000;

    /**
     * How long an unusable id is remembered, so that a flood of bad records is no flood of requests. It is short
     * because the next schema to be registered may get that id.
     */
    private static final Duration UNKNOWN_FOR = Duration.ofSeconds(1);

    private final JsonCodec json = new JsonCodec();
    private final @Nullable SchemaRegistry registry;
    private final String topic;
    private final Map<Frame, Codec> known = new HashMap<>();

    /** The two parts of a record, whose schemas have a subject each. */
    private enum Part {
        KEY("the record's key", SchemaId.KEY_HEADER, "-key"),
        VALUE("the record", SchemaId.VALUE_HEADER, "-value");

        private final String label;
        private final String header;
        private final String subjectSuffix;

        Part(String label, String header, String subjectSuffix) {
            this.label = label;
            this.header = header;
            this.subjectSuffix = subjectSuffix;
        }
    }

    /** @param start where the payload begins */
    private record Frame(Part part, SchemaId id, int start) {}

    public Codecs(@Nullable RegistrySettings registry, String topic) {
        this.topic = topic;
        this.registry = registry == null ? null : new SchemaRegistry(registry);
    }

    /** As {@link Codec#read}. */
    public void read(byte[] value, Map<String, byte[]> headers, Codec.Messages out) {
        choose(Part.VALUE, value, headers).read(value, out);
    }

    /** As {@link Codec#readKey}. */
    public Node readKey(byte[] key, Map<String, byte[]> headers) {
        return choose(Part.KEY, key, headers).readKey(key);
    }

    private Codec choose(Part part, byte[] bytes, Map<String, byte[]> headers) {
        byte[] header = headers.get(part.header);
        SchemaId inHeader = header == null ? null : SchemaId.ofHeader(header);
        SchemaId id = inHeader != null ? inHeader : SchemaId.ofPrefix(bytes);
        // The JSON codec rejects a record that is too large, and that message fits every encoding.
        if (id == null || bytes.length > Limits.RECORD_BYTES) {
            return json;
        }
        if (registry == null) {
            return new Unusable(new BadRecord(
                    Reason.MALFORMED,
                    part.label + " is not JSON, but names the schema " + id
                            + " of a registry; set schema_registry in the"
                            + " job file to read Avro (Protobuf is not supported)"));
        }
        Frame frame = new Frame(part, id, inHeader == null ? SchemaId.PREFIX_BYTES : 0);
        Codec codec = known.get(frame);
        if (codec == null || (codec instanceof Unusable unusable && unusable.isOld())) {
            if (known.size() == MOST_SCHEMAS) {
                known.clear();
            }
            codec = codecOf(frame, registry.fetch(id, topic + part.subjectSuffix));
            known.put(frame, codec);
        }
        return codec;
    }

    private Codec codecOf(Frame frame, SchemaRegistry.@Nullable Registered schema) {
        if (schema == null) {
            return new Unusable(new BadRecord(
                    Reason.MALFORMED,
                    "the registry has no schema with the id " + frame.id() + "; the record is damaged, or was written"
                            + " with another registry than schema_registry"));
        }
        if (schema.encrypted()) {
            return new Unusable(new BadRecord(
                    Reason.UNSUPPORTED,
                    "the schema " + frame.id() + " has an ENCRYPT rule, and Retcon cannot decrypt; have a consumer"
                            + " that holds the keys copy the records to another topic, and read that"));
        }
        try {
            return switch (schema.type()) {
                case SchemaRegistry.AVRO -> new AvroCodec(new AvroReader(schema.texts()), frame.start());
                case "JSON" ->
                    new JsonSchemaCodec(json, schema.texts().get(schema.texts().size() - 1), frame.start());
                default ->
                    throw new BadRecord(
                            Reason.UNSUPPORTED,
                            "the schema " + frame.id() + " is "
                                    + (schema.type().equals("PROTOBUF") ? "Protobuf" : BadRecord.show(schema.type()))
                                    + ", which is not supported; have the producer write Avro or JSON");
            };
        } catch (BadRecord fault) {
            return new Unusable(fault);
        }
    }

    private record Unusable(BadRecord fault, long sinceNanos) implements Codec {
        Unusable(BadRecord fault) {
            this(fault, System.nanoTime());
        }

        boolean isOld() {
            return System.nanoTime() - sinceNanos > UNKNOWN_FOR.toNanos();
        }

        @Override
        public void read(byte[] value, Messages out) {
            out.bad(fault, value);
        }

        @Override
        public Node readKey(byte[] key) {
            throw fault;
        }
    }
}
