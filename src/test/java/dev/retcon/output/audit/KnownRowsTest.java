package dev.retcon.output.audit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.config.Table;
import dev.retcon.config.file.JobFile;
import dev.retcon.engine.model.Literal;
import dev.retcon.output.Cells;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class KnownRowsTest {
    private static final Table TABLE =
            JobFile.parse("""
            name: crm
            tables:
              t: {key: [id], time_type: number, inputs: [{topic: in, time: ts}]}
            """, Path.of("."), Map.of()).tables().get(0);

    private final List<Map.Entry<Cells, Boolean>> input = new ArrayList<>();

    @Test
    void aRowIsKnownUntilTheNextStepOfItsVersion() {
        log(10, "INSERT", 1, "free");
        update(20, 1, "free", "plus");
        log(22, "INSERT", 5, "gold");
        log(30, "DELETE", 5, "gold");
        log(40, "INSERT", 5, "top");

        assertThat(rows(KnownRows.ALWAYS)).containsExactly("free 10-21", "plus 21-null", "gold 22-30", "top 40-null");
    }

    @Test
    void anEraseTakesAllThatWasSupersededBeforeIt() {
        log(10, "INSERT", 1, "secret");
        log(11, "INSERT", 9, "carried secret");
        log(20, "DELETE", 1, null);
        update(21, 9, null, "clean");
        log(23, "ERASE", 5, null);
        update(24, 9, "clean", "later");

        assertThat(rows(KnownRows.ALWAYS)).containsExactly("clean 22-25", "later 25-null");
    }

    @Test
    void aPruneTakesOnlyVersionsThatStartBeforeItsTime() {
        log(10, "INSERT", 1, "old");
        log(11, "INSERT", 5, "spanning");
        update(12, 5, "spanning", "restated");
        log(20, "DELETE", 1, null);
        log(21, "PRUNE", 5, null);
        log(30, "INSERT", 2, "late");
        log(31, "DELETE", 2, "late");

        assertThat(rows(KnownRows.ALWAYS)).containsExactly("late 30-31", "spanning 11-13", "restated 13-null");
    }

    @Test
    void anExpiredStartIsMadeUpForFromDeletesAndFromTheHistory() {
        standing(1, "untouched");
        standing(2, "new");
        standing(3, "added");
        standing(4, "second");
        log(90, "INSERT", 4, "first");
        update(95, 4, "first", "second");
        update(110, 2, "old", "new");
        log(120, "INSERT", 3, "added");
        log(130, "DELETE", 5, "removed");

        assertThat(rows(100))
                .containsExactly(
                        "untouched 100-null",
                        "old 100-111",
                        "new 111-null",
                        "added 120-null",
                        "second 100-null",
                        "removed 100-130");
    }

    private void standing(int from, String tier) {
        input.add(Map.entry(row("valid_from", from, tier), false));
    }

    private void update(long revision, int from, String before, String after) {
        log(revision, "DELETE", from, before).values().put("_is_update", Literal.ofJson("true"));
        log(revision + 1, "INSERT", from, after).values().put("_is_update", Literal.ofJson("true"));
    }

    private Cells log(long revision, String action, int time, String tier) {
        Cells record = row(action.matches("ERASE|PRUNE") ? "valid_to" : "valid_from", time, tier);
        record.values().put("_action", Literal.ofText(action));
        record.values().put("_revision", Literal.ofJson(Long.toString(revision)));
        input.add(Map.entry(record, true));
        return record;
    }

    private static Cells row(String timeColumn, int time, String tier) {
        return new Cells(new HashMap<>(Map.of(
                "id",
                Literal.ofText("a"),
                timeColumn,
                Literal.ofJson(Integer.toString(time)),
                "tier",
                tier == null ? Cells.NULL : Literal.ofText(tier))));
    }

    private List<String> rows(long since) {
        List<String> rows = new ArrayList<>();
        KnownRows known = new KnownRows(
                TABLE, since, row -> rows.add(row.row().get("tier").text() + " " + row.from() + "-" + row.to()));
        input.sort(Comparator.comparing(entry -> KnownRows.rank(TABLE, entry.getKey()), Arrays::compareUnsigned));
        input.forEach(entry -> {
            if (entry.getValue()) {
                known.add(entry.getKey(), null);
            } else {
                known.addStanding(entry.getKey(), true);
            }
        });
        known.finish();
        return rows;
    }
}
