package dev.retcon.input;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Rejection;
import dev.retcon.engine.orders.Omissions;
import dev.retcon.engine.timeline.ends.CloseRecord;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Passes on what one input decodes, and reports its {@link Omissions} as skipped. An erase always gets through. */
public final class Omitting implements Decoded {
    private final Omissions omissions;
    private final Decoded out;

    /**
     * The keys that the present element has given so far, numbered in order. An omission names a key by that number.
     */
    private final Map<Key, Integer> keys = new HashMap<>();

    private @Nullable LogPlace element;

    public Omitting(Omissions omissions, Decoded out) {
        this.omissions = omissions;
        this.out = out;
    }

    @Override
    public void change(Key key, Change change) {
        LogPlace place = change.position().place();
        if (!place.equals(element)) {
            element = place;
            keys.clear();
        }
        int number = keys.computeIfAbsent(key, first -> keys.size());
        if (change.kind() != Change.Kind.ERASE && omissions.has(place, number)) {
            out.skipped();
        } else {
            out.change(key, change);
        }
    }

    @Override
    public void rejected(Rejection rejection) {
        int keyCount = Math.max(1, rejection.entities().size());
        if (IntStream.range(0, keyCount).anyMatch(key -> omissions.has(rejection.place(), key))) {
            out.skipped();
        } else {
            out.rejected(rejection);
        }
    }

    @Override
    public void closeRecord(CloseRecord closeRecord) {
        out.closeRecord(closeRecord);
    }

    @Override
    public void skipped() {
        out.skipped();
    }
}
