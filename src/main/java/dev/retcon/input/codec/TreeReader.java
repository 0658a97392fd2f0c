package dev.retcon.input.codec;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.Reason;
import dev.retcon.input.value.BadRecord;
import dev.retcon.input.value.CanonicalJson;
import dev.retcon.input.value.Fields;
import dev.retcon.input.value.Items;
import dev.retcon.input.value.Leaf;
import dev.retcon.input.value.Limits;
import dev.retcon.input.value.Node;
import dev.retcon.input.value.Numbers;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Builds the nodes of one JSON value from Jackson's tokens, and checks the limits as it goes. Jackson's own tree would
 * have to be copied into nodes, and could be checked only after its memory was spent.
 */
final class TreeReader {
    private static final int USUAL_FIELDS = 16;

    /** A list up to this size keeps its parsed elements. A longer one is parsed again when they are asked for. */
    private static final int SHORT_LIST_BYTES = 256;

    private final JsonParser parser;
    private final byte[] json;
    private final JsonReader reader;

    // The members of all open objects, innermost last.
    private String[] names = new String[USUAL_FIELDS];
    private Node[] values = new Node[USUAL_FIELDS];
    private int open;

    private int fields;
    private long growth;
    private int longestName;
    private String field = "";

    /** @param json what the parser reads, known to be UTF-8 */
    TreeReader(JsonParser parser, byte[] json, JsonReader reader) {
        this.parser = parser;
        this.reader = reader;
        this.json = json;
    }

    /** Reads the value that starts at the parser's token. */
    Node read() throws IOException {
        open = 0;
        fields = 0;
        field = "";
        return value(parser.currentToken(), 1);
    }

    int longestName() {
        return longestName;
    }

    int tokenStart() {
        return (int) parser.currentTokenLocation().getByteOffset();
    }

    private Node value(JsonToken token, int depth) throws IOException {
        if (token.isStructStart() && depth > Limits.NESTING) {
            throw Limits.nestedTooDeep(field);
        }
        return switch (token) {
            case START_OBJECT -> object(depth);
            case START_ARRAY -> array(depth);
            case VALUE_STRING -> text();
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> number(token);
            case VALUE_TRUE -> Leaf.TRUE;
            case VALUE_FALSE -> Leaf.FALSE;
            default -> Node.NULL;
        };
    }

    private Fields object(int depth) throws IOException {
        int start = open;
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            enter(name);
            Node value = value(parser.nextToken(), depth + 1);
            if (open == names.length) {
                names = Arrays.copyOf(names, 2 * open);
                values = Arrays.copyOf(values, 2 * open);
            }
            names[open] = name;
            values[open++] = value;
        }
        Fields object = open - start > USUAL_FIELDS
                ? reader.wideObject(names, values, start, open)
                : Fields.of(names, values, start, open);
        open = start;
        return object;
    }

    private void enter(String name) {
        longestName = Math.max(longestName, name.length());
        if (!isUnicode(name)) {
            throw new BadRecord(Reason.MALFORMED, "a field's name holds half a surrogate pair, which is not Unicode");
        }
        field = name;
        if (++fields > Limits.FIELDS) {
            throw Limits.tooManyFields(name);
        }
    }

    private Items array(int depth) throws IOException {
        CanonicalJson array = new CanonicalJson();
        List<Node> few = new ArrayList<>();
        for (JsonToken token = parser.nextToken(); token != JsonToken.END_ARRAY; token = parser.nextToken()) {
            Node element = value(token, depth + 1);
            array.add(element);
            if (array.size() <= SHORT_LIST_BYTES) {
                few.add(element);
            }
        }
        return array.size() <= SHORT_LIST_BYTES ? new Items(array.array(), few::forEach) : reader.items(array.array());
    }

    /** Text without an escape is already canonical, so its bytes are copied and never decoded. */
    private Leaf text() throws IOException {
        int start = tokenStart();
        for (int at = start + 1; at < json.length && json[at] != '\\'; at++) {
            if (json[at] == '"') {
                return slice(start, at + 1);
            }
        }
        String text = parser.getText();
        if (!isUnicode(text)) {
            throw new BadRecord(
                    Reason.MALFORMED,
                    "field " + BadRecord.show(field) + " holds half a surrogate pair, which is not Unicode");
        }
        return Leaf.ofText(text);
    }

    private Leaf number(JsonToken token) throws IOException {
        int start = tokenStart();
        int length = parser.getTextLength();
        if (length <= Limits.DIGITS && !hasExponent(token, start, start + length)) {
            int end = token == JsonToken.VALUE_NUMBER_INT ? start + length : endWithoutZeros(start + length);
            boolean minusZero = end == start + 2 && json[start] == '-' && json[start + 1] == '0';
            return slice(minusZero ? start + 1 : start, end);
        }
        String spelled = new String(json, start, length, US_ASCII);
        String plain = Numbers.plain(spelled);
        if (plain == null) {
            throw Numbers.tooLong(field, spelled);
        }
        // Exponents could otherwise turn a few megabytes into gigabytes.
        int grown = plain.length() - length;
        if (json.length + growth + grown > Limits.RECORD_BYTES) {
            throw Limits.passed(
                    "the record passes 16 MiB once its numbers are written out, at field " + BadRecord.show(field));
        }
        growth += grown;
        return Leaf.ofJson(plain);
    }

    private boolean hasExponent(JsonToken token, int start, int end) {
        for (int at = start; token == JsonToken.VALUE_NUMBER_FLOAT && at < end; at++) {
            if (json[at] > '9') {
                return true;
            }
        }
        return false;
    }

    /** JSON allows no needless zeros in front, so a fraction is plain without those at its end, and without a bare point. */
    private int endWithoutZeros(int end) {
        int last = end - 1;
        while (json[last] == '0') {
            last--;
        }
        return json[last] == '.' ? last : last + 1;
    }

    /** An escape can spell half a surrogate pair, which UTF-8 cannot hold. */
    private static boolean isUnicode(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                return UTF_8.newEncoder().canEncode(text);
            }
        }
        return true;
    }

    private Leaf slice(int from, int to) {
        return new Leaf(Literal.ofJson(Arrays.copyOfRange(json, from, to)));
    }
}
