package dev.retcon.state;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.flink.api.java.typeutils.GenericTypeInfo;
import org.apache.flink.formats.json.JsonDeserializationSchema;
import org.apache.flink.formats.json.JsonSerializationSchema;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.DeserializationFeature;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.SerializationFeature;
import org.apache.flink.util.jackson.JacksonMapperFactory;

/**
 * The job's control records as JSON, for operator state and its own topics. The names of their components are stored, so
 * they are never renamed. Unknown ones are passed over, so that a later release can add some.
 */
public final class Documents {
    private static final ObjectMapper MAPPER = JacksonMapperFactory.createObjectMapper()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS);

    private Documents() {}

    public static byte[] write(Object document) {
        JsonSerializationSchema<Object> schema = new JsonSerializationSchema<>(() -> MAPPER);
        schema.open(null);
        return schema.serialize(document);
    }

    public static <T> T read(byte[] json, Class<T> type) {
        JsonDeserializationSchema<T> schema =
                new JsonDeserializationSchema<>(new GenericTypeInfo<>(type), () -> MAPPER);
        schema.open(null);
        try {
            return schema.deserialize(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
