package dev.retcon.bench.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.retcon.bench.workload.AccountField;
import dev.retcon.bench.workload.Attribute;
import dev.retcon.bench.workload.Shape;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;

/** Reads an event with Jackson's streaming parser, straight into the form of {@link StoredChanges}. For one thread. */
final class StreamsDecoder {
    private static final JsonFactory JSON = new JsonFactory();
    private static final int LARGEST_CHANGE = 1 << 20;

    private final Fields event = new Fields();
    private final ByteBuffer cells = ByteBuffer.allocate(LARGEST_CHANGE);
    private long time;

    /** What to do with the value at which the parser stands. */
    private interface Reader {
        void read(JsonParser parser) throws IOException;
    }

    /** Reads an object, and skips the fields that it does not know. */
    private static final class Fields implements Reader {
        private final Map<String, Reader> byName = new HashMap<>();

        Fields object(String name) {
            return (Fields) byName.computeIfAbsent(name, first -> new Fields());
        }

        @Override
        public void read(JsonParser parser) throws IOException {
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                Reader reader = byName.get(name);
                if (parser.nextToken() == JsonToken.VALUE_NULL || reader == null) {
                    parser.skipChildren();
                } else {
                    reader.read(parser);
                }
            }
        }
    }

    StreamsDecoder(Shape shape) {
        Reader readTime = parser -> time = parser.getLongValue();
        if (shape == Shape.CUSTOMER) {
            event.byName.put("ts", readTime);
            Attribute.ALL.forEach(
                    attribute -> event.byName.put(attribute.column(), parser -> addText(attribute.ordinal(), parser)));
            return;
        }
        Fields payload = event.object("payload");
        payload.object("ChangeEventHeader").byName.put("commitTimestamp", readTime);
        for (AccountField field : AccountField.ALL) {
            Fields parent = field.address().isEmpty() ? payload : payload.object(field.address() + "Address");
            parent.byName.put(field.name(), reader(AccountField.ALL.indexOf(field), field.kind()));
        }
    }

    /** The stored changes with this event as the last. */
    byte[] append(byte[] stored, byte[] json) {
        cells.clear();
        try (JsonParser parser = JSON.createParser(json)) {
            parser.nextToken();
            event.read(parser);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        cells.flip();
        return ByteBuffer.allocate(stored.length + StoredChanges.CHANGE_HEADER + cells.remaining())
                .put(stored)
                .putLong(time)
                .putInt(cells.remaining())
                .put(cells)
                .array();
    }

    /** Salesforce spells every day and moment in one way, so those need no parsing. */
    private Reader reader(int column, AccountField.Kind kind) {
        return switch (kind) {
            case AMOUNT ->
                parser -> add(column, parser.getDecimalValue().setScale(2).toPlainString());
            case COUNT -> parser -> add(column, Long.toString(parser.getLongValue()));
            case CHECKBOX -> parser -> add(column, Boolean.toString(parser.getBooleanValue()));
            case MOMENT -> parser -> add(column, '"' + StringUtils.chop(parser.getText()) + "000Z\"");
            default -> parser -> addText(column, parser);
        };
    }

    private void addText(int column, JsonParser parser) throws IOException {
        byte[] text = JsonStringEncoder.getInstance().quoteAsUTF8(parser.getText());
        cells.put((byte) column)
                .putChar((char) (text.length + 2))
                .put((byte) '"')
                .put(text)
                .put((byte) '"');
    }

    private void add(int column, String json) {
        byte[] value = json.getBytes(UTF_8);
        cells.put((byte) column).putChar((char) value.length).put(value);
    }
}
