package dev.retcon.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Literal;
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
import java.util.TreeMap;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Gathers rejections as rows. Bytes that are not UTF-8 are given in Base64 too, so that they can be sent again. */
public final class RejectedRows {
    public static final String MESSAGE = "message";

    static final String ERASED = "The record's key has been erased, so its content is not shown.";

    /** Each row's names and values in turn. */
    private final Spool rows = new Spool(Spool.MEMORY_BYTES);

    private final Set<String> columns = new LinkedHashSet<>();

    /**
     * A record of the {@code rejected} topic.
     *
     * @param erased whether it is of an erased key
     * @param closedBy null if it is open
     */
    public void addFromTopic(InputRecord record, boolean erased, @Nullable String closedBy) {
        Map<String, Literal> row = new LinkedHashMap<>();
        row.put("table", quote(record.header(RejectionWriter.TABLE)));
        row.put("topic", quote(record.header(RejectionWriter.TOPIC)));
        row.put("partition", number(record.header(RejectionWriter.PARTITION)));
        row.put("offset", number(record.header(RejectionWriter.OFFSET)));
        row.put("reason", quote(record.header(RejectionWriter.REASON)));
        row.put(MESSAGE, quote(record.header(RejectionWriter.MESSAGE)));
        putBytes(row, "key", record.key());
        putBytes(row, "value", record.value());
        putHeaders(row, record.headers());
        if (record.headers().containsKey(RejectionWriter.TRUNCATED)) {
            row.put("truncated", Literal.ofJson("true"));
        }
        if (closedBy != null) {
            row.put("closed_by", quote(closedBy));
        }
        add(erased ? withoutContent(row) : row);
    }

    public void addFromFile(String file, long line, String reason, String message, byte @Nullable [] value) {
        Map<String, Literal> row = new LinkedHashMap<>();
        row.put("file", quote(file));
        row.put("line", number(Long.toString(line)));
        row.put("reason", quote(reason));
        row.put(MESSAGE, quote(message));
        putBytes(row, "value", value);
        add(row);
    }

    int size() {
        return rows.size();
    }

    public Listing listing() {
        return listing(row -> false);
    }

    /** @param erased tells by its number whether a row has turned out to be of an erased key */
    Listing listing(IntPredicate erased) {
        List<Cells> cells = MappedList.byIndex(rows.size(), i -> {
            Cells row = cells(rows.get(i));
            return erased.test(i) ? new Cells(withoutContent(row.values())) : row;
        });
        return new Listing(View.REJECTED, null, List.copyOf(columns), cells, List.of(), List.of());
    }

    private void add(Map<String, Literal> row) {
        columns.addAll(row.keySet());
        List<byte[]> parts = new ArrayList<>();
        row.forEach((name, value) -> parts.addAll(List.of(name.getBytes(UTF_8), value.json())));
        rows.add(parts);
    }

    /** The message quotes the record. */
    private static Map<String, Literal> withoutContent(Map<String, Literal> row) {
        row.keySet().removeIf(column -> column.startsWith("headers") || column.endsWith("_base64"));
        row.replace("key", Cells.NULL);
        row.replace("value", Cells.NULL);
        row.put(MESSAGE, quote(ERASED));
        return row;
    }

    private static Cells cells(List<byte[]> parts) {
        Map<String, Literal> row = new LinkedHashMap<>();
        for (int i = 0; i < parts.size(); i += 2) {
            row.put(new String(parts.get(i), UTF_8), Literal.ofJson(parts.get(i + 1)));
        }
        return new Cells(row);
    }

    /** The headers that the record's producer gave it, if it has any. Retcon's own are left out. */
    private static void putHeaders(Map<String, Literal> row, Map<String, byte[]> headers) {
        Map<String, Literal> texts = new TreeMap<>();
        Map<String, Literal> binary = new TreeMap<>();
        headers.forEach((name, bytes) -> {
            if (!name.startsWith("retcon.")) {
                texts.put(name, quote(new String(bytes, UTF_8)));
                if (!isUtf8(bytes)) {
                    binary.put(name, base64(bytes));
                }
            }
        });
        if (!texts.isEmpty()) {
            row.put("headers", Literal.ofJson(new Cells(texts).toString()));
        }
        if (!binary.isEmpty()) {
            row.put("headers_base64", Literal.ofJson(new Cells(binary).toString()));
        }
    }

    private static void putBytes(Map<String, Literal> row, String column, byte @Nullable [] bytes) {
        if (bytes == null) {
            row.put(column, Cells.NULL);
            return;
        }
        row.put(column, quote(new String(bytes, UTF_8)));
        if (!isUtf8(bytes)) {
            row.put(column + "_base64", base64(bytes));
        }
    }

    private static boolean isUtf8(byte[] bytes) {
        return Arrays.equals(new String(bytes, UTF_8).getBytes(UTF_8), bytes);
    }

    private static Literal base64(byte[] bytes) {
        return quote(Base64.getEncoder().encodeToString(bytes));
    }

    private static Literal quote(@Nullable String text) {
        return text == null ? Cells.NULL : Literal.ofText(text);
    }

    private static Literal number(@Nullable String text) {
        return text != null && text.matches("0|-?[1-9]\\d*") ? Literal.ofJson(text) : quote(text);
    }
}
