package dev.retcon.state;

import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Ordinal;
import dev.retcon.engine.model.Position;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;

/**
 * A position, stored as its difference from the one before it.
 *
 * <pre>
 * position  count flags, signed time difference, signed offset difference, and then by flag:
 *             1  name topic, count partition, count input   (otherwise as before)
 *             2  signed nanos                               (otherwise 0)
 *             4  count element                              (otherwise 0)
 *             8  count, then that many ordinals             (otherwise none)
 *            16  nothing more: the time difference is in thousands, as most sources give milliseconds
 *            32  signed arrival difference                  (otherwise as before)
 * ordinal   count 0 (missing) | count 1, signed scale, bytes of the unscaled value | count 2, text
 * </pre>
 */
public final class PositionFormat {
    /** The first position of a value is stored as its difference from this one. */
    public static final Position ZERO = new Position(0, 0, List.of(), LogPlace.NOWHERE);

    private static final int OTHER_LOG = 1;
    private static final int NANOS = 2;
    private static final int ELEMENT = 4;
    private static final int SEQUENCE = 8;
    private static final int THOUSANDS = 16;
    private static final int ARRIVAL = 32;

    private static final int MISSING = 0;
    private static final int NUMERIC = 1;
    private static final int TEXT = 2;

    private PositionFormat() {}

    static void write(StateOutput out, Position position, Position before) {
        LogPlace place = position.place();
        LogPlace last = before.place();
        boolean otherLog = !place.sharesLogWith(last);
        long elapsed = position.time() - before.time();
        boolean thousands = elapsed % 1000 == 0;
        int flags = (thousands ? THOUSANDS : 0)
                | (otherLog ? OTHER_LOG : 0)
                | (position.nanos() != 0 ? NANOS : 0)
                | (place.element() != 0 ? ELEMENT : 0)
                | (position.sequence().isEmpty() ? 0 : SEQUENCE)
                | (place.arrival() != last.arrival() ? ARRIVAL : 0);
        out.count(flags);
        out.signed(thousands ? elapsed / 1000 : elapsed);
        out.signed(place.offset() - last.offset());
        if (otherLog) {
            out.name(place.topic());
            out.count(place.partition());
            out.count(place.input().ordinal());
        }
        if ((flags & NANOS) != 0) {
            out.signed(position.nanos());
        }
        if ((flags & ELEMENT) != 0) {
            out.count(place.element());
        }
        if ((flags & SEQUENCE) != 0) {
            writeSequence(out, position.sequence());
        }
        if ((flags & ARRIVAL) != 0) {
            out.signed(place.arrival() - last.arrival());
        }
    }

    static Position read(StateInput in, Position before) {
        LogPlace last = before.place();
        int flags = in.smallCount();
        long time = before.time() + in.signed() * ((flags & THOUSANDS) != 0 ? 1000 : 1);
        long offset = last.offset() + in.signed();
        boolean otherLog = (flags & OTHER_LOG) != 0;
        String topic = otherLog ? in.name() : last.topic();
        int partition = otherLog ? in.smallCount() : last.partition();
        InputId input = otherLog ? new InputId(topic, in.smallCount()) : last.input();
        long nanos = (flags & NANOS) != 0 ? in.signed() : 0;
        int element = (flags & ELEMENT) != 0 ? in.smallCount() : 0;
        List<Ordinal> sequence = (flags & SEQUENCE) != 0 ? readSequence(in) : List.of();
        long arrival = last.arrival() + ((flags & ARRIVAL) != 0 ? in.signed() : 0);
        return new Position(time, nanos, sequence, new LogPlace(input, partition, offset, element, arrival));
    }

    static void writeSequence(StateOutput out, List<Ordinal> sequence) {
        out.count(sequence.size());
        sequence.forEach(ordinal -> writeOrdinal(out, ordinal));
    }

    private static void writeOrdinal(StateOutput out, Ordinal ordinal) {
        if (ordinal instanceof Ordinal.Numeric number) {
            out.count(NUMERIC);
            out.signed(number.value().scale());
            out.bytes(number.value().unscaledValue().toByteArray());
        } else if (ordinal instanceof Ordinal.Text text) {
            out.count(TEXT);
            out.text(text.value());
        } else {
            out.count(MISSING);
        }
    }

    static List<Ordinal> readSequence(StateInput in) {
        Ordinal[] sequence = new Ordinal[in.smallCount()];
        for (int i = 0; i < sequence.length; i++) {
            sequence[i] = switch (in.smallCount()) {
                case NUMERIC -> {
                    int scale = (int) in.signed();
                    yield new Ordinal.Numeric(new BigDecimal(new BigInteger(in.bytes()), scale));
                }
                case TEXT -> new Ordinal.Text(in.text());
                default -> Ordinal.MISSING;
            };
        }
        return List.of(sequence);
    }
}
