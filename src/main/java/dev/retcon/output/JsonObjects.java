package dev.retcon.output;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.retcon.engine.model.Literal;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Takes written JSON objects apart. Values keep their spelling, so none loses a digit. */
final class JsonObjects {
    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNumberLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private JsonObjects() {}

    /** The members in their order; null if the bytes are not one JSON object. */
    static @Nullable Map<String, Literal> members(byte[] json) {
        try (JsonParser parser = JSON.createParser(json)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                return null;
            }
            Map<String, Literal> members = new LinkedHashMap<>();
            while (parser.nextToken() == JsonToken.FIELD_NAME) {
                String name = parser.currentName();
                parser.nextToken();
                int start = (int) parser.currentTokenLocation().getByteOffset();
                parser.skipChildren().finishToken();
                int end = (int) parser.currentLocation().getByteOffset();
                members.put(name, Literal.ofJson(Arrays.copyOfRange(json, start, end)));
            }
            return parser.nextToken() == null ? members : null;
        } catch (IOException notJson) {
            return null;
        }
    }

    static boolean isValue(String json) {
        try (JsonParser parser = JSON.createParser(json)) {
            return parser.nextToken() != null && parser.skipChildren().nextToken() == null;
        } catch (IOException notJson) {
            return false;
        }
    }
}
