package dev.retcon.engine.timeline.rows;

import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.patch.AbstractDelta;
import com.github.difflib.patch.ChangeDelta;
import com.github.difflib.patch.Chunk;
import com.github.difflib.patch.Patch;
import com.github.difflib.patch.PatchFailedException;
import dev.retcon.engine.text.Sha256;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Applies a unified diff to a text. A diff does not say how lines end, and diff programs differ in how they number
 * insertions and whether a last line end starts a line. So each reading is tried, and the diff's hash picks one.
 */
final class TextDiffs {
    private static final Pattern HASH = Pattern.compile("^\\+\\+\\+\\s*(\\p{XDigit}{64})", Pattern.MULTILINE);
    private static final Pattern LINE_END = Pattern.compile("\\r\\n?|\\n");

    private TextDiffs() {}

    /** Empty if {@code base} is not the text that the diff was made from. */
    static Optional<String> apply(String base, String diff) {
        Matcher header = HASH.matcher(diff);
        if (!header.find()) {
            return Optional.empty();
        }
        String hash = header.group(1);
        Stream<String> patched = Stream.of(base.lines().toList(), List.of(LINE_END.split(base, -1)))
                .flatMap(lines -> Stream.of(0, 1).flatMap(shift -> readings(lines, diff, shift)));
        // The base itself comes first: a diff that is sent twice has already been applied.
        return Stream.concat(Stream.of(base), patched)
                .filter(text -> Sha256.hex(text).equalsIgnoreCase(hash))
                .findFirst();
    }

    private static Stream<String> readings(List<String> base, String diff, int insertionShift) {
        try {
            List<String> lines = parse(diff, insertionShift).applyTo(base);
            return Stream.of("\n", "\r\n", "\r")
                    .flatMap(end -> Stream.of(String.join(end, lines), String.join(end, lines) + end));
        } catch (PatchFailedException | IndexOutOfBoundsException | IllegalArgumentException doesNotFit) {
            return Stream.empty();
        }
    }

    private static Patch<String> parse(String diff, int insertionShift) {
        Patch<String> patch = new Patch<>();
        for (AbstractDelta<String> hunk :
                UnifiedDiffUtils.parseUnifiedDiff(diff.lines().toList()).getDeltas()) {
            Chunk<String> source = hunk.getSource();
            int position = source.getPosition() + (source.getLines().isEmpty() ? insertionShift : 0);
            patch.addDelta(new ChangeDelta<>(new Chunk<>(position, source.getLines()), hunk.getTarget()));
        }
        return patch;
    }
}
