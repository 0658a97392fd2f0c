package dev.retcon.engine.timeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Patch;
import dev.retcon.engine.model.Position;
import dev.retcon.engine.rules.Extras;
import dev.retcon.engine.rules.KeepWhen;
import dev.retcon.engine.rules.Rules;
import dev.retcon.engine.rules.Sources;
import dev.retcon.engine.timeline.prune.Pruned;
import dev.retcon.engine.timeline.rows.Fold;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrackedColumnsTest {
    @ParameterizedTest
    @CsvSource({
        "ONLY_LISTED,    other, Tier,    2",
        "ONLY_LISTED,    other, ' tier', 2",
        "ONLY_LISTED,    tier,  Tier,    1",
        "ONLY_LISTED,    other, tiers,   1",
        "ALL_BUT_LISTED, other, Tier,    1",
        "ALL_BUT_LISTED, tier,  Tier,    2"
    })
    void aListedNameMatchesExactlyOrElseIgnoringCaseAndSpaces(
            Rules.Tracking tracking, String firstSet, String thenSet, int versions) {
        Rules rules = new Rules(
                tracking,
                Set.of("tier"),
                Rules.NewVersion.ON_CHANGE,
                Rules.ValidTo.NEXT_START,
                Map.of(),
                Map.of(),
                Sources.ONE,
                KeepWhen.ALWAYS,
                Map.of(),
                Set.of(),
                Extras.NONE);
        List<Long> starts = new ArrayList<>();
        Walk walk = new Walk(rules, Pruned.NONE, Fold.START, null, version -> starts.add(version.from()));

        walk.take(List.of(set(1, firstSet), set(2, thenSet)));
        walk.finish();

        assertThat(starts).hasSize(versions);
    }

    private static Change set(long time, String column) {
        Position position = new Position(time, 0, List.of(), new LogPlace(new InputId("in", 0), 0, time, 0));
        return new Change(position, Change.Kind.PARTIAL, Patch.of(Map.of(column, Literal.ofText("x"))), null);
    }
}
