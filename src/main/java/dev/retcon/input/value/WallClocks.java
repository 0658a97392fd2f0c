package dev.retcon.input.value;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Times that a schema gives no zone, such as SQL's {@code DATETIME}. A codec reads them as UTC, and marks them. */
public final class WallClocks {
    private WallClocks() {}

    /** The value with each such time read in a zone. */
    public static Node inZone(Node value, ZoneId zone) {
        if (zone.equals(ZoneOffset.UTC)) {
            return value;
        }
        return replace(value, (sent, clock) -> {
            Instant instant = clock.atZone(zone).toInstant();
            return Epoch.isWritable(instant) ? new Node.Counted(Epoch.spell(instant), sent.count(), instant) : sent;
        });
    }

    /** The value with each such time as text without an offset, which is how JSON can say that it has no zone. */
    public static Node asText(Node value) {
        return replace(value, (sent, clock) -> Leaf.ofText(sent.shown().text().replace("Z", "")));
    }

    private static Node replace(Node value, BiFunction<Node.Counted, LocalDateTime, Node> replacement) {
        if (value instanceof Node.Counted time && time.isWallClock() && time.instant() != null) {
            return replacement.apply(time, LocalDateTime.ofInstant(time.instant(), ZoneOffset.UTC));
        }
        if (!(value instanceof Fields object)) {
            return value;
        }
        @Nullable Node[] members = null;
        for (int i = 0; i < object.size(); i++) {
            Node member = replace(object.value(i), replacement);
            if (!member.equals(object.value(i))) {
                members = members == null ? object.values() : members;
                members[i] = member;
            }
        }
        return members == null ? object : object.with(members);
    }
}
