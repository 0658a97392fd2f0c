package dev.retcon.state;

import dev.retcon.engine.model.Erasure;
import dev.retcon.engine.model.Moment;
import java.util.stream.LongStream;

/**
 * An erasure. Formats 1 and 2 have only its time.
 *
 * <pre>
 * time   signed time, signed micros
 * whole  time, signed arrived by, moment newest, signed barred at, signed blocked at, signed lifted at, count timeless
 * </pre>
 */
final class ErasureFormat {
    private ErasureFormat() {}

    static void write(StateOutput out, Erasure erasure, boolean whole) {
        out.signed(erasure.time());
        out.signed(erasure.micros());
        if (whole) {
            LongStream.of(
                            erasure.arrivedBy(),
                            erasure.newest().time(),
                            erasure.newest().nanos(),
                            erasure.barredAt(),
                            erasure.blockedAt(),
                            erasure.liftedAt())
                    .forEach(out::signed);
            out.count(erasure.timeless() ? 1 : 0);
        }
    }

    static Erasure read(StateInput in, boolean whole) {
        long time = in.signed();
        long micros = in.signed();
        return whole
                ? new Erasure(
                        time,
                        micros,
                        in.signed(),
                        new Moment(in.signed(), in.signed()),
                        in.signed(),
                        in.signed(),
                        in.signed(),
                        in.count() == 1)
                : Erasure.upTo(new Moment(time, micros * 1000));
    }
}
