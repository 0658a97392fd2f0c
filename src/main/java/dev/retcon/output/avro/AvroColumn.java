package dev.retcon.output.avro;

import static dev.retcon.output.avro.AvroEncoding.addBoolean;
import static dev.retcon.output.avro.AvroEncoding.addBytes;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.ColumnType;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.Value;
import dev.retcon.engine.text.ByteBuilder;
import dev.retcon.input.value.CanonicalJson;
import dev.retcon.input.value.Node;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/**
 * A column as a field of an Avro record: its schema, and its values to bytes and back.
 *
 * @param optional whether it is a union of null and its type, with null as its default
 */
public record AvroColumn(String name, ColumnType type, boolean optional) {
    /** The field's part of the schema. Its spelling must never change: a new id would change every Kafka key. */
    public String schema() {
        String described =
                switch (type.kind()) {
                    case STRING -> "\"string\"";
                    case LONG -> "\"long\"";
                    case BOOLEAN -> "\"boolean\"";
                    case DATE -> "{\"type\":\"int\",\"logicalType\":\"date\"}";
                    case TIMESTAMP -> "{\"type\":\"long\",\"logicalType\":\"timestamp-micros\"}";
                    case JSON -> "{\"type\":\"string\",\"connect.name\":\"io.debezium.data.Json\"}";
                    case DECIMAL ->
                        type.digits() == null
                                ? "\"string\""
                                : "{\"type\":\"bytes\",\"logicalType\":\"decimal\",\"precision\":"
                                        + type.digits().precision() + ",\"scale\":"
                                        + type.digits().scale() + "}";
                };
        return "{\"name\":\"" + name + "\",\"type\":"
                + (optional ? "[\"null\"," + described + "],\"default\":null}" : described + "}");
    }

    /** Writes the union's branch for a value that is not null, if the column is optional. The value must follow. */
    public ByteBuilder present(ByteBuilder out) {
        return optional ? out.addZigzag(1) : out;
    }

    /**
     * Writes null for a value that does not fit the column's type, such as the result of a text diff in a date column.
     */
    public void add(ByteBuilder out, @Nullable Value value) {
        int start = out.length();
        try {
            if (value != null) {
                addPresent(present(out), value instanceof Literal literal ? literal : Literal.ofJson(value.toString()));
                return;
            }
        } catch (NumberFormatException | ArithmeticException | DateTimeException | IndexOutOfBoundsException misfit) {
            out.cutTo(start);
        }
        if (!optional) {
            throw new IllegalArgumentException("The column " + name + " needs a " + type);
        }
        out.addZigzag(0);
    }

    /** Spells a value that was read back as a JSON row has it, which for a decimal is with the zeros of its scale. */
    public Literal plain(Node read) {
        Literal value = CanonicalJson.of(read);
        if (type.digits() != null && value.isNumber()) {
            BigDecimal number = new BigDecimal(value.text());
            return Literal.ofJson(
                    number.setScale(Math.max(number.scale(), type.digits().scale()))
                            .toPlainString());
        }
        return value;
    }

    private void addPresent(ByteBuilder out, Literal value) {
        switch (type.kind()) {
            case STRING -> addText(out, value);
            case LONG -> out.addZigzag(Long.parseLong(value.toString()));
            case BOOLEAN -> addBoolean(out, value.json()[0] == 't');
            case DATE -> out.addZigzag(day(new String(value.json(), US_ASCII)));
            case TIMESTAMP -> out.addZigzag(micros(new String(value.json(), US_ASCII)));
            case JSON -> addBytes(out, value.json());
            case DECIMAL ->
                addBytes(
                        out,
                        type.digits() == null
                                ? value.json()
                                : new BigDecimal(value.toString())
                                        .setScale(type.digits().scale())
                                        .unscaledValue()
                                        .toByteArray());
        }
    }

    /** Text without an escape is copied, and never decoded. */
    private static void addText(ByteBuilder out, Literal value) {
        byte[] json = value.json();
        if (value.isText() && !ArrayUtils.contains(json, (byte) '\\')) {
            out.addZigzag(json.length - 2L).add(json, 1, json.length - 1);
        } else {
            addBytes(out, value.text().getBytes(UTF_8));
        }
    }

    /** Rows spell times in one way, {@code "2025-03-26T12:31:45.822000Z"}, so no formatter is needed. */
    private static long micros(String json) {
        long second =
                day(json) * 86_400 + digits(json, 12, 2) * 3_600L + digits(json, 15, 2) * 60L + digits(json, 18, 2);
        return second * 1_000_000 + digits(json, 21, 6);
    }

    private static long day(String json) {
        return LocalDate.of(digits(json, 1, 4), digits(json, 6, 2), digits(json, 9, 2))
                .toEpochDay();
    }

    private static int digits(String text, int start, int count) {
        return Integer.parseInt(text, start, start + count, 10);
    }
}
