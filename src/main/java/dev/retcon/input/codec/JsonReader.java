package dev.retcon.input.codec;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.Reason;
import dev.retcon.input.value.BadRecord;
import dev.retcon.input.value.Fields;
import dev.retcon.input.value.Items;
import dev.retcon.input.value.Limits;
import dev.retcon.input.value.Node;
import dev.retcon.input.value.Utf8;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Parses the bytes of records, for one thread. What is not JSON, or past a limit, ends in a {@link BadRecord}. */
public final class JsonReader {
    private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

    /** How deep the parser goes to skip an element that is nested too deep. Past this, the whole record is rejected. */
    private static final int SKIPPED_NESTING = 10_000;

    /**
     * Jackson keeps thousands of names to share them between records, which is safe only while they are short. After a
     * longer name, or a record that was not read to its end, the factory is replaced.
     */
    private static final int SHARED_NAME_LENGTH = 256;

    private JsonFactory factory = newFactory();

    // The names of the last wide object as they were sent, and what makes another object of them.
    private String[] wideNames = new String[0];
    private Function<Node[], Fields> wide = Fields.withNames(wideNames);

    private static JsonFactory newFactory() {
        StreamReadConstraints constraints = StreamReadConstraints.builder()
                .maxNestingDepth(SKIPPED_NESTING)
                .maxNameLength(Integer.MAX_VALUE)
                .maxNumberLength(Integer.MAX_VALUE)
                .build();
        return new JsonFactoryBuilder()
                .streamReadConstraints(constraints)
                .disable(JsonFactory.Feature.CHARSET_DETECTION)
                .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
                .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
                .build();
    }

    /** Checks the size and the encoding, and takes off a byte order mark. The other methods expect bytes checked so. */
    static byte[] checked(byte[] bytes, String what) {
        if (bytes.length > Limits.RECORD_BYTES) {
            throw Limits.passed(what + " has " + bytes.length + " bytes, which is more than 16 MiB; send less at once");
        }
        Utf8.decode(bytes, what);
        int mark = BYTE_ORDER_MARK.length;
        boolean marked = bytes.length >= mark && Arrays.equals(bytes, 0, mark, BYTE_ORDER_MARK, 0, mark);
        return marked ? Arrays.copyOfRange(bytes, mark, bytes.length) : bytes;
    }

    /** The first byte that is not white space, or 0. */
    static byte firstByte(byte[] json) {
        for (byte b : json) {
            if (b != ' ' && b != '\n' && b != '\r' && b != '\t') {
                return b;
            }
        }
        return 0;
    }

    public Node read(byte[] json) {
        boolean shortNames = false;
        try (JsonParser parser = factory.createParser(json)) {
            if (parser.nextToken() == null) {
                throw new BadRecord(Reason.MALFORMED, "the record is empty, and should be a JSON object");
            }
            TreeReader tree = new TreeReader(parser, json, this);
            Node node = tree.read();
            expectEnd(parser);
            shortNames = tree.longestName() <= SHARED_NAME_LENGTH;
            return node;
        } catch (IOException e) {
            throw unreadable(e);
        } finally {
            if (!shortNames) {
                factory = newFactory();
            }
        }
    }

    /** Reads an array one element at a time, so that a bad one costs only itself. Broken syntax costs them all. */
    void readElements(byte[] json, BiConsumer<Node, Supplier<byte[]>> good, BiConsumer<BadRecord, byte[]> bad) {
        boolean shortNames = false;
        try (JsonParser syntax = factory.createParser(json);
                JsonParser parser = factory.createParser(json)) {
            syntax.nextToken();
            syntax.skipChildren();
            expectEnd(syntax);

            TreeReader tree = new TreeReader(parser, json, this);
            boolean allRead = true;
            parser.nextToken();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                int start = tree.tokenStart();
                Node element;
                try {
                    element = tree.read();
                } catch (BadRecord fault) {
                    while (parser.getParsingContext().getNestingDepth() > 1) {
                        parser.nextToken();
                    }
                    bad.accept(fault, Arrays.copyOfRange(json, start, endOfValue(parser)));
                    allRead = false;
                    continue;
                }
                int end = endOfValue(parser);
                good.accept(element, () -> Arrays.copyOfRange(json, start, end));
            }
            shortNames = allRead && tree.longestName() <= SHARED_NAME_LENGTH;
        } catch (IOException e) {
            throw unreadable(e);
        } finally {
            if (!shortNames) {
                factory = newFactory();
            }
        }
    }

    private static int endOfValue(JsonParser parser) throws IOException {
        parser.finishToken();
        return (int) parser.currentLocation().getByteOffset();
    }

    /** Whole rows come with the same names in the same order, so those are sorted only when they change. */
    Fields wideObject(String[] names, Node[] values, int from, int to) {
        if (!Arrays.equals(wideNames, 0, wideNames.length, names, from, to)) {
            String[] sent = Arrays.copyOfRange(names, from, to);
            wide = Fields.withNames(sent);
            wideNames = sent;
        }
        return wide.apply(Arrays.copyOfRange(values, from, to));
    }

    /** A list whose elements are parsed again when they are asked for. */
    Items items(Literal array) {
        return new Items(
                array,
                visitor -> readElements(array.json(), (element, bytes) -> visitor.accept(element), (fault, bytes) -> {
                    throw fault;
                }));
    }

    private static void expectEnd(JsonParser parser) throws IOException {
        if (parser.nextToken() != null) {
            throw new BadRecord(
                    Reason.MALFORMED, "more follows the record's JSON value; send one object, or an array of them");
        }
    }

    private static BadRecord unreadable(IOException cause) {
        if (cause instanceof StreamConstraintsException) {
            return Limits.passed("the record is nested more than 64 deep");
        }
        if (cause instanceof JsonProcessingException syntax && syntax.getLocation() != null) {
            // Jackson goes on to list what it expected and which of its own switches to set.
            String problem = String.valueOf(syntax.getOriginalMessage()).split(": | \\(start", 2)[0];
            String line = BadRecord.cut(problem).replaceAll("[\\p{Cc}\\p{Cs}]", "?");
            String place =
                    "the record is not JSON near byte " + syntax.getLocation().getByteOffset();
            return new BadRecord(Reason.MALFORMED, place + " (" + line + ")", place);
        }
        return new BadRecord(Reason.MALFORMED, "the record is not JSON");
    }
}
