package dev.retcon.input.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.retcon.engine.model.Reason;
import dev.retcon.engine.model.Refusal;
import dev.retcon.input.files.Lines.Line;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.lang3.StringUtils;

/**
 * Cuts JSON into its objects: those at the top, and the elements of arrays at the top. Each goes on as it is written.
 *
 * <p>While each line stands on its own, the file is JSON Lines, and a broken line costs only itself. From the first value
 * that goes on over several lines, nothing says where broken syntax ends, so that ends the file.
 */
final class JsonRecords {
    /** Around a line's values: a comma, the marks of joined files and of DOS, and the separator of JSON sequences. */
    private static final String PADDING = " \t\r\n,\uFEFF\u001A\u001E";

    private final String fileName;
    private final Lines lines;
    private final boolean discreet;
    private final FileRecords out;

    /** A value at the top or in an array there, by its place in the text. */
    private record Found(long line, boolean isObject, long start, long end) {}

    /** @param discreet whether messages must not quote the file */
    JsonRecords(String fileName, Lines lines, boolean discreet, FileRecords out) {
        this.discreet = discreet;
        this.fileName = fileName;
        this.lines = lines;
        this.out = out;
    }

    void read() throws IOException {
        boolean first = true;
        for (Line line = lines.next(); line != null; line = lines.next()) {
            String text = StringUtils.strip(line.text(), PADDING);
            if (!line.ends() && !text.startsWith("[")) {
                tooLarge(line.number(), text);
                lines.skipRest(line);
            } else if (!line.ends() || !readAlone(line, text, first)) {
                lines.putBack(List.of(line));
                readRest(line.number());
            }
            first &= text.isEmpty();
        }
    }

    /** False if it is no line of JSON Lines. */
    private boolean readAlone(Line line, String text, boolean first) throws IOException {
        List<Found> found = new ArrayList<>(1);
        try (JsonParser parser = JsonParsers.FACTORY.createParser(text)) {
            find(parser, line.number(), found::add);
        } catch (JsonProcessingException fault) {
            boolean isWholeFile =
                    first && text.startsWith("[") && lines.sample(1024).isBlank();
            if (isWholeFile || OpenBrackets.goOn(line.text(), lines)) {
                return false;
            }
            out.bad(
                    line.number(),
                    fault instanceof StreamConstraintsException ? Reason.OVER_LIMIT : Reason.MALFORMED,
                    cause(fault),
                    FileRecords.excerpt(text));
            return true;
        }
        found.forEach(value -> handOn(value, text.substring((int) value.start(), (int) value.end())));
        return true;
    }

    private void readRest(long firstLine) throws IOException {
        Rest rest = new Rest();
        try (JsonParser parser = JsonParsers.FACTORY.createParser(rest)) {
            try {
                find(parser, firstLine, value -> handOn(value, rest.take(value)));
            } catch (JsonProcessingException fault) {
                throw new Refusal("Line "
                        + (firstLine + parser.currentLocation().getLineNr() - 1) + " of " + fileName + " is "
                        + cause(fault) + ". The records ahead of it were read. Mend the file, and give it again.");
            }
        }
    }

    private static void find(JsonParser parser, long firstLine, Consumer<Found> out) throws IOException {
        for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
            if (token != JsonToken.END_ARRAY
                    && (token != JsonToken.START_ARRAY
                            || parser.getParsingContext().getNestingDepth() > 1)) {
                JsonLocation start = parser.currentTokenLocation();
                parser.skipChildren().finishToken();
                long end = token.isStructStart()
                        ? parser.currentLocation().getCharOffset()
                        : start.getCharOffset() + parser.getTextLength() + (token == JsonToken.VALUE_STRING ? 2 : 0);
                out.accept(new Found(
                        firstLine + start.getLineNr() - 1,
                        token == JsonToken.START_OBJECT,
                        start.getCharOffset(),
                        end));
            }
        }
    }

    private void handOn(Found value, String text) {
        byte[] bytes = text.getBytes(UTF_8);
        if (Math.max(bytes.length, value.end() - value.start()) > Lines.MAX_RECORD_BYTES) {
            tooLarge(value.line(), text);
        } else if (value.isObject()) {
            out.record(value.line(), bytes);
        } else {
            out.bad(
                    value.line(),
                    Reason.MALFORMED,
                    "expected a JSON object, but found another value",
                    FileRecords.excerpt(text));
        }
    }

    private void tooLarge(long line, String start) {
        out.bad(line, Reason.OVER_LIMIT, "the record is larger than the limit of 16 MiB", FileRecords.excerpt(start));
    }

    private String cause(JsonProcessingException fault) {
        if (fault instanceof StreamConstraintsException) {
            return JsonParsers.OVER_LIMIT;
        }
        if (discreet) {
            return "not valid JSON";
        }
        // What follows these marks is advice for programmers who use the parser.
        String problem = fault.getOriginalMessage().split(": enable `| \\(for | \\(start marker|: maybe a ", 2)[0];
        return "not valid JSON: "
                + (fault.getOriginalMessage().contains("end-of-input")
                        ? "it is cut short, or a quote or bracket is not closed"
                        : problem.replaceAll(" \\(code [^)]*\\)", ""));
    }

    /** The rest of the file for one parser. It keeps what the parser has read of the next record. */
    private final class Rest extends Reader {
        private final StringBuilder kept = new StringBuilder();
        private Reader line = Reader.nullReader();
        private long read;

        @Override
        public int read(char[] into, int from, int most) throws IOException {
            int count = line.read(into, from, most);
            if (count < 0) {
                Line next = lines.next();
                line = next == null ? line : new StringReader(next.text());
                return next == null ? -1 : read(into, from, most);
            }
            if (kept.length() > Lines.MAX_RECORD_BYTES + Lines.MAX_RECORD_BYTES / 8) {
                kept.setLength(0);
            }
            kept.append(into, from, count);
            read += count;
            return count;
        }

        /** Empty for a value that was too large to keep. */
        String take(Found value) {
            long first = read - kept.length();
            String text = value.start() < first
                    ? ""
                    : kept.substring((int) (value.start() - first), (int) (value.end() - first));
            kept.delete(0, (int) Math.max(0, value.end() - first));
            return text;
        }

        @Override
        public void close() {}
    }
}
