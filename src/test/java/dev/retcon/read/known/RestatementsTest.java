package dev.retcon.read.known;

import static dev.retcon.read.known.Statement.NEVER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.engine.model.Literal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The books were closed at 100 on the clock, and the past ends at 50. */
class RestatementsTest {
    private final List<Statement> rows = new ArrayList<>();

    @Test
    void aVersionThatOnlyGetsItsEndRestatesNothing() {
        row(10, NEVER, "a1", 1, 110);
        row(10, 60, "a1", 110, NEVER);
        row(60, NEVER, "b1", 111, NEVER);

        assertThat(restated(false)).isEmpty();
    }

    @Test
    void eachColumnHasTheCauseThatChangedItAndNotOneThatRepeatedIt() {
        row(10, NEVER, "a1", 1, 110);
        row(10, 20, "a1", 110, NEVER);
        row(20, NEVER, "b1", 111, 120);
        row(20, 30, "b1", 120, NEVER);
        row(30, NEVER, "b2", 121, NEVER);

        assertThat(restated(false)).containsExactlyInAnyOrder("20-50 tier a>b by 11", "30-50 seats 1>2 by 12");
    }

    @Test
    void whatWasUndoneSinceIsNotListed() {
        row(10, NEVER, "a1", 1, 110);
        row(10, 20, "a1", 110, 121);
        row(20, NEVER, "b1", 111, 120);
        row(10, NEVER, "a1", 121, NEVER);

        assertThat(restated(false)).isEmpty();
    }

    @Test
    void aRowThatComesOrGoesIsListedWithItsValues() {
        row(5, 10, "z9", 130, NEVER);
        row(10, NEVER, "a1", 1, 110);
        row(10, 40, "a1", 110, NEVER);

        assertThat(restated(false))
                .containsExactlyInAnyOrder(
                        "5-10 (row) absent>present by 13",
                        "5-10 tier null>z by 13",
                        "5-10 seats null>9 by 13",
                        "40-50 (row) present>absent by 11",
                        "40-50 tier a>null by 11",
                        "40-50 seats 1>null by 11");
        assertThat(restated(true))
                .as("where earlier rows may be forgotten")
                .hasSize(3)
                .allMatch(line -> line.startsWith("40"));
    }

    @Test
    void aRowWithoutAnEndLastsUntilTheNext() {
        row(10, NEVER, "a1", 1, NEVER);
        row(20, NEVER, "b1", 110, NEVER);
        row(30, NEVER, "c1", 2, NEVER);

        assertThat(restated(false)).containsExactly("20-30 tier a>b by 11");
    }

    /** Writes within the same ten share a cause. */
    private void row(long from, long to, String tierAndSeats, long made, long withdrawn) {
        Map<String, Literal> values = Map.of(
                "tier",
                Literal.ofText(tierAndSeats.substring(0, 1)),
                "seats",
                Literal.ofJson(tierAndSeats.substring(1)));
        rows.add(new Statement(from, to, values, write(made), write(withdrawn)));
    }

    private static Statement.Write write(long at) {
        return new Statement.Write(at, Long.toString(at / 10));
    }

    private List<String> restated(boolean forgotten) {
        List<String> lines = new ArrayList<>();
        Restatements restatements = new Restatements(
                100,
                50,
                forgotten,
                found -> lines.add("%d-%d %s %s>%s by %s"
                        .formatted(
                                found.from(),
                                found.to(),
                                found.column(),
                                found.before().text(),
                                found.after().text(),
                                found.write().cause())));
        rows.stream().sorted(Comparator.comparingLong(Statement::from)).forEach(restatements::add);
        restatements.finish();
        return lines;
    }
}
