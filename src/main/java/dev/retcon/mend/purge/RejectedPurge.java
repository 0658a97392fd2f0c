package dev.retcon.mend.purge;

import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Reason;
import dev.retcon.output.OutputRecord;
import dev.retcon.output.RejectionWriter;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/** Empties the rejections of erased elements. They still say which record a table rejected, and for what reason. */
final class RejectedPurge {
    private final Map<Place, Predicate<byte[]>> keepers = new HashMap<>();

    /** As a rejection's headers spell it. */
    private record Place(
            @Nullable String topic,
            @Nullable String partition,
            @Nullable String offset) {}

    /** @param keeps tells by its bytes whether a rejection of this input record may stay */
    void note(InputRecord input, Predicate<byte[]> keeps) {
        keepers.put(new Place(input.topic(), String.valueOf(input.partition()), String.valueOf(input.offset())), keeps);
    }

    Edits search(String topic, PurgeReader reader) {
        Edits edits = new Edits(topic, RejectedPurge::emptied);
        if (!keepers.isEmpty()) {
            reader.all(Map.of(), reader.ends(topic), rejection -> {
                Predicate<byte[]> keeps = keepers.get(new Place(
                        rejection.header(RejectionWriter.TOPIC),
                        rejection.header(RejectionWriter.PARTITION),
                        rejection.header(RejectionWriter.OFFSET)));
                if (keeps != null && hasContent(rejection) && !keeps.test(ArrayUtils.nullToEmpty(rejection.value()))) {
                    edits.add(rejection);
                }
            });
        }
        return edits;
    }

    /** The report of a row that has grown too large holds only a key, which may be another than the erased one. */
    private static boolean hasContent(InputRecord rejection) {
        return rejection.value() != null
                || (rejection.key() != null
                        && !Reason.OVER_LIMIT.label().equals(rejection.header(RejectionWriter.REASON)));
    }

    private static InputRecord emptied(InputRecord rejection) {
        OutputRecord whole = new OutputRecord(rejection.topic(), null, null, null, rejection.headers());
        return rejection.with(
                null,
                null,
                RejectionWriter.withoutContent(whole, RejectionWriter.PURGED).headers());
    }
}
