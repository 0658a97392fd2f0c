package dev.retcon.engine;

import dev.retcon.engine.rules.Rules;
import dev.retcon.engine.timeline.PageStore;
import dev.retcon.engine.timeline.Timeline;
import dev.retcon.engine.timeline.Waiting;
import dev.retcon.engine.timeline.report.Corrections;
import java.time.InstantSource;

/** Does to a copy of a stored key what the job has yet to do to it, so that a reader need not wait for the job. */
public final class Forecast {
    private final TableEngine engine;
    private final InstantSource clock;

    public Forecast(String table, Rules rules, StandingOrders orders, InstantSource clock) {
        this.clock = clock;
        engine = new TableEngine(table, new Timeline(rules, clock::millis), orders, forOtherKeys -> {});
    }

    /**
     * Lets the key meet all undos, closes and prunes, the waiting changes that are due, and then the visit.
     *
     * @param visit brings the changes and erases that the state does not have yet
     */
    public void catchUp(Visit visit, PageStore copy, Corrections out) {
        if (copy.head() != null) {
            engine.visit(Visit.rechecking(visit.table(), visit.key()), copy, out);
        }
        for (Waiting waiting : Waiting.in(copy)) {
            if (waiting.due() <= clock.millis()) {
                engine.release(visit.key(), waiting.due(), copy, out);
            }
        }
        engine.visit(visit, copy, out);
    }
}
