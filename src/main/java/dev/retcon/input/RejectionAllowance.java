package dev.retcon.input;

import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Reason;
import dev.retcon.engine.model.Rejection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Bounds one record's rejections by its size. Each rejection repeats the record's key and headers and adds a message,
 * so an array of tiny bad elements could otherwise grow a thousandfold. Those past the allowance share one rejection.
 */
final class RejectionAllowance {
    private static final int FREE_BYTES = 64 << 10;
    private static final int GROWTH = 10;
    private static final int HEADER_BYTES = 200;

    private final InputRecord record;
    private long left;
    private @Nullable Rejection firstWithheld;
    private int withheld;

    RejectionAllowance(InputRecord record) {
        this.record = record;
        left = FREE_BYTES + GROWTH * size(record.key(), record.value(), record.headers());
    }

    /** Whether this one is still to be reported on its own. */
    boolean covers(Rejection rejection) {
        if (left > 0) {
            left -= HEADER_BYTES
                    + rejection.message().length()
                    + size(rejection.key(), rejection.value(), rejection.headers());
            return true;
        }
        if (withheld++ == 0) {
            firstWithheld = rejection;
        }
        return false;
    }

    /** Reports all that was not covered, with the whole record so that nothing is lost. */
    void settle(Decoded out) {
        Rejection first = firstWithheld;
        if (first != null) {
            String message = "The record has too many bad elements to report each. Left to report: " + withheld
                    + ", from element " + (first.place().element() + 1)
                    + " on. Its good elements were taken. The first: "
                    + first.message();
            out.rejected(new Rejection(
                    Reason.OVER_LIMIT,
                    message,
                    first.table(),
                    first.place(),
                    record.key(),
                    record.value(),
                    record.headers(),
                    List.of()));
        }
    }

    private static long size(byte @Nullable [] key, byte @Nullable [] value, Map<String, byte[]> headers) {
        long size = length(key) + length(value);
        for (Map.Entry<String, byte[]> header : headers.entrySet()) {
            size += header.getKey().length() + header.getValue().length;
        }
        return size;
    }

    private static long length(byte @Nullable [] bytes) {
        return bytes == null ? 0 : bytes.length;
    }
}
