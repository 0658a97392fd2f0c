package dev.retcon.input.files;

import dev.retcon.config.TextInput;
import dev.retcon.engine.model.Refusal;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The lines of a file. A reader can look ahead, and put lines back to go on after a bad one. Unlike
 * {@code BufferedReader}, it keeps each line's end, which a quoted cell may hold, and never holds an endless line.
 */
final class Lines {
    /** The largest record. */
    static final int MAX_RECORD_BYTES = 16 << 20;

    private static final String MISFIT = "has bytes that do not fit its encoding, which is UTF-8"
            + " unless a byte order mark or --encoding says otherwise. Name the right one, such as --encoding windows-1252"
            + " for a Western European file from Excel, or save the file as UTF-8.";

    private final String fileName;
    private final Reader in;
    private final String misfit;
    private final Deque<Line> ahead = new ArrayDeque<>();
    private final char[] buffer = new char[8192];
    private int at;
    private int filled;
    private long number = 1;

    /**
     * A line with its end, or a piece of one that is longer than a record may be.
     *
     * @param ends false if more of the line follows
     */
    record Line(long number, String text, boolean ends) {}

    Lines(String fileName, Reader in) {
        this(fileName, in, MISFIT);
    }

    /** @param misfit continues the sentence about a line whose bytes do not fit the encoding */
    Lines(String fileName, Reader in, String misfit) {
        this.misfit = misfit;
        this.fileName = fileName;
        this.in = in;
    }

    /** Null at the end of the file. */
    @Nullable
    Line next() throws IOException {
        return ahead.isEmpty() ? read() : ahead.poll();
    }

    /** Makes these the next lines again. */
    void putBack(List<Line> lines) {
        for (int i = lines.size() - 1; i >= 0; i--) {
            ahead.push(lines.get(i));
        }
    }

    /** The text of the next lines, without moving past them: whole lines, up to the one that reaches this length. */
    String sample(int length) throws IOException {
        List<Line> lines = new ArrayList<>();
        StringBuilder text = new StringBuilder();
        for (Line line = next(); line != null; line = text.length() < length ? next() : null) {
            lines.add(line);
            text.append(line.text());
        }
        putBack(lines);
        return text.toString();
    }

    /** Lines of their own over such a sample. */
    Lines rehearsal(int length) throws IOException {
        return new Lines(fileName, new StringReader(sample(length)));
    }

    /** Moves past what is left of a line. */
    void skipRest(Line line) throws IOException {
        Line piece = line;
        while (piece != null && !piece.ends()) {
            piece = next();
        }
    }

    private @Nullable Line read() throws IOException {
        StringBuilder text = new StringBuilder();
        char last = 0;
        while (last != '\n' && peek() >= 0 && (last != '\r' || peek() == '\n') && !isFull(text, last)) {
            last = buffer[at++];
            text.append(last);
        }
        Line line = new Line(number, text.toString(), last == '\n' || last == '\r' || peek() < 0);
        if (TextInput.hasMisfit(line.text())) {
            throw new Refusal("Line " + number + " of " + fileName + " " + misfit);
        }
        number += line.ends() ? 1 : 0;
        return text.isEmpty() ? null : line;
    }

    private static boolean isFull(StringBuilder text, char last) {
        return text.length() > MAX_RECORD_BYTES && last != '\r' && !Character.isHighSurrogate(last);
    }

    private int peek() throws IOException {
        if (at == filled) {
            at = 0;
            filled = Math.max(0, in.read(buffer));
        }
        return at < filled ? buffer[at] : -1;
    }
}
