package dev.retcon.engine.timeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Moment;
import dev.retcon.engine.model.Ordinal;
import dev.retcon.engine.model.Patch;
import dev.retcon.engine.model.Position;
import dev.retcon.engine.model.TimeType;
import dev.retcon.engine.rules.Extras;
import dev.retcon.engine.rules.KeepWhen;
import dev.retcon.engine.rules.Reach;
import dev.retcon.engine.rules.Rules;
import dev.retcon.engine.rules.Sources;
import dev.retcon.engine.timeline.report.Corrections;
import dev.retcon.state.SerializedPageStore;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code sequence_wins}, by example and at depth. The property tests compare it with the model. */
class LogOrderTest {
    private static final long SECOND = 1_000_000;
    private static final Rules RULES = new Rules(
            Rules.Tracking.ALL_BUT_LISTED,
            Set.of(),
            Rules.NewVersion.ON_CHANGE,
            Rules.ValidTo.NEXT_START,
            Map.of(new InputId("in", 0), new Reach(Duration.ofDays(1), TimeType.TIMESTAMP, ZoneOffset.UTC)),
            Map.of(),
            Sources.ONE,
            KeepWhen.ALWAYS,
            Map.of(),
            Set.of(),
            Extras.NONE);

    private final Timeline timeline = new Timeline(RULES);
    private final SerializedPageStore store = new SerializedPageStore(new HashMap<>());
    private long offset;

    @Test
    void aChangeTakesTheFinestDigitOfItsLatestForerunnerWithinReach() {
        Change ahead = change(5 * SECOND, 1);
        apply(List.of(ahead.movedTo(new Moment(5 * SECOND, 700)), change(86_403 * SECOND, 2)));

        assertThat(apply(List.of(change(2 * SECOND, 3))).moved()).isOne();

        Change moved = stored().get(1);
        assertThat(moved.position().moment()).isEqualTo(new Moment(5 * SECOND, 700));
        assertThat(moved.movedFrom()).isEqualTo(new Moment(2 * SECOND, 0));
    }

    @Test
    void positionsThatStartAgainGoByTime() {
        assertThat(apply(List.of(change(9 * SECOND, 900), change(8 * SECOND, 1), change(10 * SECOND, 2)))
                        .moved())
                .isZero();
    }

    @Test
    void pagesFromBeforeTheSettingAreSearchedToo() {
        new Timeline(Rules.DEFAULT).apply(store, day(0, 5_000), Corrections.UNHEARD);

        apply(List.of(change(0, 1_000)));

        assertThat(stored())
                .filteredOn(change -> change.movedFrom() != null)
                .extracting(change -> change.position().time())
                .containsExactly(999 * SECOND);
    }

    /** Each of the day's changes has the rest of the day within its reach. */
    @ParameterizedTest
    @ValueSource(ints = {1, 5_000})
    void aDayThatIsSentAgainLandsWhereItDidAndReadsEachPageAFewTimes(int batch) {
        int changes = 20_000;
        apply(List.of(change(1_000 * SECOND, -1)));
        apply(day(0, changes));
        long before = store.accesses();

        int repeated = 0;
        for (int first = 0; first < changes; first += batch) {
            repeated += apply(day(first, first + batch)).repeated();
        }

        assertThat(repeated).isEqualTo(changes);
        assertThat(store.accesses() - before).isLessThan(batch == 1 ? 40L * changes : changes);
    }

    private List<Change> day(int from, int to) {
        return IntStream.range(from, to).mapToObj(i -> change(i * SECOND, i)).toList();
    }

    private Outcome apply(List<Change> batch) {
        return timeline.apply(store, batch, Corrections.UNHEARD);
    }

    private List<Change> stored() {
        List<Change> changes = new ArrayList<>();
        timeline.changes(store, changes::addAll);
        return changes;
    }

    private Change change(long time, int sequence) {
        Position position = new Position(
                time,
                0,
                List.of(new Ordinal.Numeric(BigDecimal.valueOf(sequence))),
                new LogPlace(new InputId("in", 0), 0, offset++, 0));
        return new Change(position, Change.Kind.FULL, Patch.of(Map.of("n", Literal.ofJson("" + sequence))), null);
    }
}
