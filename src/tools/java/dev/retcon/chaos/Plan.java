package dev.retcon.chaos;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** The faults of a round, for a job on a cluster and then for one under {@code retcon run}. */
record Plan(List<Fault> onCluster, List<Fault> onLocalRun) {
    /** The first seven are one of each kind and a second rescale; the rest are of any kind. */
    static Plan draw(int count, Random random) {
        List<Fault> faults = new ArrayList<>(List.of(Fault.values()));
        faults.add(Fault.RESCALE);
        Collections.shuffle(faults, random);
        while (faults.size() < count) {
            faults.add(Fault.values()[random.nextInt(Fault.values().length)]);
        }
        Plan plan = new Plan(new ArrayList<>(), new ArrayList<>());
        for (Fault fault : faults.subList(0, count)) {
            boolean local =
                    switch (fault) {
                        case KILL_LOCAL_RUN -> true;
                        case KILL_BROKER, PAUSE_BROKER -> random.nextInt(3) == 0;
                        default -> false;
                    };
            (local ? plan.onLocalRun : plan.onCluster).add(fault);
        }
        return plan;
    }
}
