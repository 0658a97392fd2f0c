package dev.retcon.reference;

import dev.retcon.reference.Fold.Span;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/**
 * What one key's facts give.
 *
 * @param holdsUntil when the first of the facts that wait is due
 */
record Folded(
        List<String> history,
        List<String> current,
        Set<String> erasedNotes,
        Set<String> keptNotes,
        Set<String> prunedNotes,
        Instant holdsUntil) {
    Folded(
            List<Span> spans,
            RowLayout layout,
            Set<String> erasedNotes,
            Set<String> keptNotes,
            Set<String> prunedNotes,
            Instant holdsUntil) {
        this(
                spans.stream().map(layout::history).toList(),
                spans.stream()
                        .filter(span -> span.end() == null)
                        .map(layout::current)
                        .toList(),
                erasedNotes,
                keptNotes,
                prunedNotes,
                holdsUntil);
    }
}
