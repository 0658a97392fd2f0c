package dev.retcon.read.explain;

import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Rejection;
import dev.retcon.engine.orders.Receipt;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which file a record came from, and when it arrived. A load's receipt tells the file also once the record has expired. */
final class Provenance {
    private final List<Receipt> receipts;
    private final Map<LogPlace, String> files = new HashMap<>();
    private final Map<LogPlace, LogPlace> stamped = new HashMap<>();

    /** @param atHand records that need not be fetched */
    Provenance(List<Receipt> receipts, Map<LogPlace, InputRecord> atHand) {
        this.receipts = receipts;
        atHand.forEach(this::take);
    }

    void fetch(Collection<LogPlace> changes, Collection<LogPlace> rejections, RecordFinder records) {
        Stream<LogPlace> unnamed =
                changes.stream().filter(place -> !place.topic().isEmpty() && file(place) == null);
        records.read(
                Stream.concat(unnamed, rejections.stream())
                        .filter(place -> !stamped.containsKey(place))
                        .toList(),
                this::take);
    }

    @Nullable
    String file(LogPlace place) {
        return files.computeIfAbsent(place, unknown -> receipts.stream()
                .filter(receipt -> receipt.spans().stream().anyMatch(span -> span.covers(place)))
                .map(Receipt::file)
                .findFirst()
                .orElse(null));
    }

    /** The rejected topic does not say when a record had arrived. */
    Rejection stamped(Rejection rejection) {
        LogPlace place = stamped.getOrDefault(rejection.place(), rejection.place());
        return new Rejection(rejection.reason(), rejection.message(), rejection.table(), place, null, null);
    }

    /** A record of another time has the offset in a topic that was made anew. */
    private void take(LogPlace place, InputRecord record) {
        if (place.arrival() == LogPlace.UNSTAMPED || place.arrival() == record.timestamp()) {
            LogPlace whole =
                    new LogPlace(place.input(), place.partition(), place.offset(), place.element(), record.timestamp());
            stamped.put(place, whole);
            String file = record.header(InputRecord.FILE_HEADER);
            if (file != null) {
                files.put(place, file);
                files.put(whole, file);
            }
        }
    }
}
