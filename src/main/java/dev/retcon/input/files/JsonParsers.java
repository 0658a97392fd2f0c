package dev.retcon.input.files;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;

/** Parsers that only find where JSON values end. Judging their content is left to the decoder, as for any record. */
final class JsonParsers {
    static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxNumberLength(10_000).build())
            .build();

    /** Why these parsers give up on JSON that may be well formed. */
    static final String OVER_LIMIT = "nested too deeply, or has too long a name or number";

    private JsonParsers() {}
}
