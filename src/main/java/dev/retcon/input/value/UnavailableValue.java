package dev.retcon.input.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.engine.model.Edit;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.text.JsonText;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Recognises what Debezium sends for a large column that did not change, in each form that the column's type gives it. */
public final class UnavailableValue {
    private static final String MARKER = "__debezium_unavailable_value";
    private static final Set<Literal> SPELLINGS = spellings();
    private static final Node UNCHANGED = new Node.Marker(Edit.KEEP);
    private static final int SHORTEST = MARKER.length() + 2;
    private static final int LONGEST = 4 * SHORTEST;

    private UnavailableValue() {}

    private static Set<Literal> spellings() {
        byte[] bytes = MARKER.getBytes(UTF_8);
        String map = "{\"" + MARKER + "\":\"" + MARKER + "\"}";
        List<String> texts = List.of(
                MARKER,
                Base64.getEncoder().encodeToString(bytes),
                HexFormat.of().formatHex(bytes),
                UUID.nameUUIDFromBytes(bytes).toString(),
                map);
        Set<Literal> spellings = new HashSet<>();
        for (String text : texts) {
            spellings.add(Literal.ofText(text));
            spellings.add(Literal.ofJson('[' + JsonText.quote(text) + ']'));
        }
        spellings.add(Literal.ofJson(Arrays.toString(bytes).replace(" ", "")));
        return spellings;
    }

    /** The row, with each such column marked as unchanged. */
    public static Fields mark(Fields row) {
        Fields marked = row;
        for (int i = 0; i < row.size(); i++) {
            if (matches(row.value(i))) {
                @Nullable Node[] values = marked.values();
                values[i] = UNCHANGED;
                marked = marked.with(values);
            }
        }
        return marked;
    }

    public static boolean matches(Node node) {
        if (node instanceof Fields map) {
            return map.size() == 1 && (map.name(0).equals(MARKER) || matches(map.value(0)));
        }
        return node instanceof Leaf leaf
                ? matches(leaf.literal())
                : node instanceof Items items && matches(items.literal());
    }

    private static boolean matches(Literal value) {
        int length = value.json().length;
        return length >= SHORTEST && length <= LONGEST && SPELLINGS.contains(value);
    }
}
