package dev.retcon.mend.purge;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.retcon.config.Job;
import dev.retcon.config.RegistrySettings;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.input.codec.AvroReader;
import dev.retcon.input.registry.SchemaId;
import dev.retcon.input.registry.SchemaRegistry;
import dev.retcon.input.value.Limits;
import dev.retcon.mend.purge.Outline.Piece;
import dev.retcon.mend.purge.Outline.Shape;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Makes the {@link Outline} of the keys and values of one topic. They are Avro if they name such a schema, and else JSON. */
final class Outliner {
    private static final byte[] NULL = "null".getBytes(UTF_8);
    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .maxNumberLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private final @Nullable SchemaRegistry registry;
    private final String topic;
    private final Map<Subject, Optional<Schema>> schemas = new HashMap<>();

    private record Subject(String name, SchemaId id) {}

    Outliner(Job job, String topic) {
        RegistrySettings settings = job.registry();
        this.registry = settings == null ? null : new SchemaRegistry(settings);
        this.topic = topic;
    }

    /** Null if it is absent, or no document. */
    @Nullable
    Outline ofValue(InputRecord record) {
        return of(record.value(), record.headers().get(SchemaId.VALUE_HEADER), topic + "-value");
    }

    /** Null if it is absent, or no document. */
    @Nullable
    Outline ofKey(InputRecord record) {
        return of(record.key(), record.headers().get(SchemaId.KEY_HEADER), topic + "-key");
    }

    private @Nullable Outline of(byte @Nullable [] bytes, byte @Nullable [] header, String subject) {
        if (bytes == null) {
            return null;
        }
        SchemaId inHeader = header == null ? null : SchemaId.ofHeader(header);
        SchemaId id = inHeader != null ? inHeader : SchemaId.ofPrefix(bytes);
        int start = id != null && inHeader == null ? SchemaId.PREFIX_BYTES : 0;
        Optional<Schema> schema =
                id == null ? Optional.empty() : schemas.computeIfAbsent(new Subject(subject, id), this::avroSchema);
        try {
            return new Outline(
                    bytes,
                    schema.isPresent() ? new AvroPieces(bytes, start).read("", schema.get()) : json(bytes, start));
        } catch (IOException | AvroRuntimeException noDocument) {
            return null;
        }
    }

    private Optional<Schema> avroSchema(Subject subject) {
        return Optional.ofNullable(registry == null ? null : registry.fetch(subject.id, subject.name))
                .filter(registered -> registered.type().equals(SchemaRegistry.AVRO))
                .map(registered -> AvroReader.parse(registered.texts()));
    }

    private static Piece json(byte[] bytes, int framing) throws IOException {
        // A byte order mark may come first.
        int base = framing + (bytes.length >= framing + 3 && bytes[framing] == (byte) 0xEF ? 3 : 0);
        try (JsonParser parser = JSON.createParser(Arrays.copyOfRange(bytes, base, bytes.length))) {
            if (parser.nextToken() == null || !parser.currentToken().isStructStart()) {
                throw new IOException("neither an object nor an array");
            }
            return json(parser, base);
        }
    }

    /** Reads the member or item that the parser is at. What is nested deeper than a table reads stays in one piece. */
    private static Piece json(JsonParser parser, int base) throws IOException {
        int start = base + (int) parser.currentTokenLocation().getByteOffset();
        String name = "";
        if (parser.currentToken() == JsonToken.FIELD_NAME) {
            name = parser.currentName();
            parser.nextToken();
        }
        Shape shape = parser.hasToken(JsonToken.VALUE_NULL) ? Shape.JSON_NULL : Shape.OTHER;
        List<Piece> parts = new ArrayList<>(0);
        if (parser.currentToken().isStructStart() && parser.getParsingContext().getNestingDepth() <= Limits.NESTING) {
            shape = parser.isExpectedStartArrayToken() ? Shape.ARRAY : Shape.JSON_OBJECT;
            while (!parser.nextToken().isStructEnd()) {
                parts.add(json(parser, base));
            }
        }
        parser.skipChildren().finishToken();
        return new Piece(name, start, base + (int) parser.currentLocation().getByteOffset(), shape, NULL, parts);
    }
}
