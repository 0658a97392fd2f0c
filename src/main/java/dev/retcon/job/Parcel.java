package dev.retcon.job;

import dev.retcon.output.OutputRecord;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.types.Either;

/**
 * What crosses the shuffle. It travels as an {@link Either} of its two kinds, which Flink can serialize without Kryo.
 * Public only because Flink does that by reflection.
 */
public sealed interface Parcel {
    TypeInformation<Either<Changes, Ready>> TYPE =
            Types.EITHER(TypeInformation.of(Changes.class), TypeInformation.of(Ready.class));

    /** What picks the subtask. */
    static String keyOf(Either<Changes, Ready> parcel) {
        return parcel.isLeft() ? parcel.left().stateKey() : parcel.right().key();
    }

    /** One key group's changes as {@link ChangePacker} packs them, and the state key of one of them. */
    record Changes(String stateKey, byte[] pack) implements Parcel {}

    /** A record for the sink. It takes the same way, since a union after the shuffle would break the chain. */
    record Ready(String key, OutputRecord record) implements Parcel {}
}
