package dev.retcon.engine.timeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Erasure;
import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Moment;
import dev.retcon.engine.model.Patch;
import dev.retcon.engine.model.Position;
import dev.retcon.engine.model.TimeType;
import dev.retcon.engine.rules.Rules;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WaitingRoomTest {
    private static final InputId INPUT = new InputId("in", 0);

    @Test
    void anEraseForestallsOnlyAChangeThatIsKnownToHaveWaited() {
        assertThat(isForestalled(1, 2)).isTrue();
        assertThat(isForestalled(2, 1)).isFalse();
        assertThat(isForestalled(LogPlace.UNSTAMPED, LogPlace.UNSTAMPED)).isFalse();
        assertThat(isForestalled(LogPlace.UNSTAMPED, 2)).isFalse();
    }

    /** The change is dated after the erase, and after both arrivals. */
    private static boolean isForestalled(long arrival, long arrivalOfErase) {
        Position position = new Position(20, 0, List.of(), new LogPlace(INPUT, 0, 0, 0, arrival));
        return WaitingRoom.isForestalled(
                Map.of(INPUT, new Rules.Wait(TimeType.DATE, ZoneOffset.UTC)),
                new Change(position, Change.Kind.DELETE, Patch.EMPTY, null),
                () -> List.of(Erasure.upTo(new Moment(10, 0)).change(arrivalOfErase)));
    }
}
