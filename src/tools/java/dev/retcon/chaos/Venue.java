package dev.retcon.chaos;

import static dev.retcon.chaos.Fault.EDIT;
import static dev.retcon.chaos.Fault.FAIL_OVER;
import static dev.retcon.chaos.Fault.KILL_BROKER;
import static dev.retcon.chaos.Fault.KILL_EMBEDDED;
import static dev.retcon.chaos.Fault.KILL_JOB_MANAGER;
import static dev.retcon.chaos.Fault.KILL_LEADER;
import static dev.retcon.chaos.Fault.KILL_LOCAL_RUN;
import static dev.retcon.chaos.Fault.KILL_PURGE;
import static dev.retcon.chaos.Fault.KILL_TASK_MANAGER;
import static dev.retcon.chaos.Fault.PARTITION;
import static dev.retcon.chaos.Fault.PAUSE_BROKER;
import static dev.retcon.chaos.Fault.REBUILD;
import static dev.retcon.chaos.Fault.RESCALE;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/** Where a job runs, and what can befall it there. */
enum Venue {
    CLUSTER(1, KILL_TASK_MANAGER, RESCALE, KILL_JOB_MANAGER, EDIT, KILL_BROKER, PARTITION),
    HA(3, FAIL_OVER, KILL_LEADER, KILL_TASK_MANAGER, RESCALE, PAUSE_BROKER, PARTITION),
    LOCAL(1, REBUILD, KILL_LOCAL_RUN, EDIT, KILL_BROKER, PAUSE_BROKER, PARTITION),
    /** A local run with a horizon. That loosens what the model can say of a spanning version, so the others have none. */
    PRUNED(1, Fault.PRUNE),
    EMBEDDED(0, KILL_EMBEDDED, KILL_PURGE);

    final int brokers;
    private final List<Fault> kinds;

    Venue(int brokers, Fault... kinds) {
        this.brokers = brokers;
        this.kinds = List.of(kinds);
    }

    Deployment deploy(Path jobFile, Random random) {
        return switch (this) {
            case CLUSTER, HA -> new OnCluster(jobFile, this == HA);
            case LOCAL, PRUNED, EMBEDDED -> new LocalRun(jobFile, random);
        };
    }

    List<Fault> kindsAmong(List<Fault> wanted) {
        return kinds.stream().filter(wanted::contains).toList();
    }

    /** One of each kind first, and then any. */
    static List<Fault> draw(List<Fault> kinds, int count, Random random) {
        List<Fault> faults = new ArrayList<>(kinds.subList(0, Math.min(count, kinds.size())));
        Collections.shuffle(faults, random);
        while (faults.size() < count) {
            faults.add(kinds.get(random.nextInt(kinds.size())));
        }
        return faults;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
