package dev.retcon.bench.extra;

import dev.retcon.bench.Contender;
import dev.retcon.bench.InputTopic;
import dev.retcon.bench.Race;
import dev.retcon.bench.Rig;
import dev.retcon.bench.Setup;
import dev.retcon.bench.report.Finding;
import dev.retcon.bench.report.Report;
import dev.retcon.bench.report.Result;
import dev.retcon.bench.workload.Workload;
import java.util.ArrayList;
import java.util.List;

/** Retcon's top rate with two subtasks against that with one, in turns on the same input. */
public final class Subtasks {
    private Subtasks() {}

    public static List<Finding> measure(Rig rig, Race race) throws Exception {
        return List.of(measure(rig, race, Workload.WIDE), measure(rig, race, Workload.CRM));
    }

    private static Finding measure(Rig rig, Race race, Workload workload) throws Exception {
        String subject = "Two subtasks against one on `" + workload + "`";
        Setup alone = Setup.STANDARD.with("parallelism.default", "1");
        Result one = new Result(new ArrayList<>(), List.of());
        Result two = new Result(new ArrayList<>(), List.of());
        try (InputTopic input = new InputTopic(rig, workload, rig.options().scale())) {
            input.sendMeasured();
            for (int turn = 0; turn < rig.options().runs(); turn++) {
                one.runs().add(race.once(Contender.RETCON, input, alone, read -> {}));
                two.runs().add(race.once(Contender.RETCON, input, Setup.STANDARD, read -> {}));
            }
        }
        if (!one.hasFigure() || !two.hasFigure()) {
            return Finding.wrong(subject);
        }
        return Finding.reported(
                subject,
                Report.text(
                        "%,.0f against %,.0f events/s: %.2f times",
                        two.median(), one.median(), two.median() / one.median()));
    }
}
