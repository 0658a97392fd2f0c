package dev.retcon.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.model.Literal;
import dev.retcon.output.Cells;
import dev.retcon.output.RejectionWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gathers rejections as rows. Bytes that are not UTF-8 are given in Base64 too, so that they can be sent again. */
public final class RejectedRows {
    public static final String MESSAGE = "message";

    private final List<Cells> rows = new ArrayList<>();

    /** A record of the {@code rejected} topic. */
    public void addFromTopic(Map<String, String> headers, byte @Nullable [] key, byte @Nullable [] value) {
        Map<String, Literal> row = new LinkedHashMap<>();
        row.put("table", quote(headers.get(RejectionWriter.TABLE)));
        row.put("topic", quote(headers.get(RejectionWriter.TOPIC)));
        row.put("partition", number(headers.get(RejectionWriter.PARTITION)));
        row.put("offset", number(headers.get(RejectionWriter.OFFSET)));
        row.put("reason", quote(headers.get(RejectionWriter.REASON)));
        row.put(MESSAGE, quote(headers.get(RejectionWriter.MESSAGE)));
        putBytes(row, "key", key);
        putBytes(row, "value", value);
        if (headers.containsKey(RejectionWriter.TRUNCATED)) {
            row.put("truncated", Literal.ofJson("true"));
        }
        rows.add(new Cells(row));
    }

    public void addFromFile(String file, long line, String reason, String message, byte @Nullable [] value) {
        Map<String, Literal> row = new LinkedHashMap<>();
        row.put("file", quote(file));
        row.put("line", number(Long.toString(line)));
        row.put("reason", quote(reason));
        row.put(MESSAGE, quote(message));
        putBytes(row, "value", value);
        rows.add(new Cells(row));
    }

    public Listing listing() {
        Set<String> columns = new LinkedHashSet<>();
        rows.forEach(row -> columns.addAll(row.values().keySet()));
        return new Listing(View.REJECTED, null, List.copyOf(columns), rows, List.of(), List.of());
    }

    private static void putBytes(Map<String, Literal> row, String column, byte @Nullable [] bytes) {
        if (bytes == null) {
            row.put(column, Cells.NULL);
            return;
        }
        String text = new String(bytes, UTF_8);
        row.put(column, quote(text));
        if (!Arrays.equals(text.getBytes(UTF_8), bytes)) {
            row.put(column + "_base64", quote(Base64.getEncoder().encodeToString(bytes)));
        }
    }

    private static Literal quote(@Nullable String text) {
        return text == null ? Cells.NULL : Literal.ofText(text);
    }

    private static Literal number(@Nullable String text) {
        return text != null && text.matches("0|-?[1-9]\\d*") ? Literal.ofJson(text) : quote(text);
    }
}
