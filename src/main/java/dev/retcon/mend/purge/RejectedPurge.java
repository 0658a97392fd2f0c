package dev.retcon.mend.purge;

import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Reason;
import dev.retcon.kafka.inputs.RejectedRecord;
import dev.retcon.output.OutputRecord;
import dev.retcon.output.RejectionWriter;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.commons.lang3.ArrayUtils;

/** Empties the rejections of erased elements. They still say which record a table rejected, and for what reason. */
final class RejectedPurge {
    private final Map<Place, Predicate<byte[]>> keepers = new HashMap<>();

    private record Place(String topic, int partition, long offset) {}

    /** @param keeps tells by its bytes whether a rejection of this input record may stay */
    void note(InputRecord input, Predicate<byte[]> keeps) {
        keepers.put(new Place(input.topic(), input.partition(), input.offset()), keeps);
    }

    Edits search(String topic, PurgeReader reader) {
        Edits edits = new Edits(topic, RejectedPurge::emptied);
        if (!keepers.isEmpty()) {
            reader.all(Map.of(), reader.ends(topic), rejection -> {
                RejectedRecord.Culprit culprit = new RejectedRecord(rejection).culprit();
                Predicate<byte[]> keeps =
                        keepers.get(new Place(culprit.topic(), culprit.partition(), culprit.offset()));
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
