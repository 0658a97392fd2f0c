package dev.retcon.engine.timeline;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Edit;
import dev.retcon.engine.model.Erasure;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Patch;
import dev.retcon.engine.model.Version;
import dev.retcon.engine.rules.Sources;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a batch held and what it caused, for metrics. Each change is in order, late, repeated or erased. */
public final class Outcome {
    /** How far back a change is compared with those that it ties with. */
    private static final int MAX_TIES = 32;

    private final List<Change> erasedMerges = new ArrayList<>(0);
    private final Map<Long, Integer> waiting = new HashMap<>(0);
    private int inOrder;
    private int late;
    private int repeated;
    private int erased;
    private int moved;
    private int conflictingTies;
    private long lateness;
    private long written;
    private long takenBack;
    private long earliestGone = Long.MAX_VALUE;
    private Erasure erasure = Erasure.NONE;
    private boolean erasureIsNews;
    private @Nullable LogPlace eraseRecord;
    private @Nullable Boolean returned;

    Outcome() {}

    public int inOrder() {
        return inOrder;
    }

    /** Changes older than the newest that their key already had. */
    public int late() {
        return late;
    }

    public int repeated() {
        return repeated;
    }

    /** Changes that an erase had covered. */
    public int erased() {
        return erased;
    }

    /** Changes that {@code sequence_wins} moved to a later time, other than repeats. */
    public int moved() {
        return moved;
    }

    /** Changes that contradict another, with nothing but their places in the log to decide between them. */
    public int conflictingTies() {
        return conflictingTies;
    }

    /** The furthest that a change was behind its key's newest, in the table's unit of time. */
    public long lateness() {
        return lateness;
    }

    /** Versions that came or changed. */
    public long written() {
        return written;
    }

    /** Versions that went or changed. */
    public long takenBack() {
        return takenBack;
    }

    /** The merges into this key that are now erased. The keys that they name must be erased as far. */
    public List<Change> erasedMerges() {
        return erasedMerges;
    }

    /** By due time, how many more changes wait than before, or fewer. */
    public Map<Long, Integer> waiting() {
        return waiting;
    }

    /** How far the key is erased after the visit. */
    public Erasure erasure() {
        return erasure;
    }

    /** Whether the key has been erased further than any order says, as by a record of an input. */
    public boolean erasureIsNews() {
        return erasureIsNews;
    }

    /** The place of the last input record that erased the key; null if there is none. */
    public @Nullable LogPlace eraseRecord() {
        return eraseRecord;
    }

    /** Whether a key that a command has erased has rows again; null if the visit has not changed that. */
    public @Nullable Boolean returned() {
        return returned;
    }

    void noteEraseRecord(Change erase) {
        if (!(erase.detail() instanceof Erasure)) {
            erasureIsNews = true;
            LogPlace place = erase.position().place();
            eraseRecord = eraseRecord != null && eraseRecord.arrival() > place.arrival() ? eraseRecord : place;
        }
    }

    void noteErasure(Erasure now, Erasure onRecord, boolean wasBarred, boolean isEmpty) {
        erasure = now;
        erasureIsNews |= !now.equals(onRecord);
        if (now.barsExtracts() && written > 0) {
            returned = true;
        } else if (wasBarred && (!now.barsExtracts() || (takenBack > 0 && isEmpty))) {
            returned = false;
        }
    }

    /** The earliest start of a version that went and was not replaced. */
    long earliestGone() {
        return earliestGone;
    }

    void countWaiting(long due, int more) {
        waiting.merge(due, more, Integer::sum);
    }

    void noteErased(Change change) {
        if (change.kind() == Change.Kind.MERGE) {
            erasedMerges.add(change);
        }
    }

    /** Counts a change that is about to follow {@code earlier} in its page, as a repeat or as a new one. */
    void count(Change change, long newest, List<Change> earlier, Sources sources) {
        boolean conflict = false;
        for (int i = earlier.size() - 1; i >= Math.max(0, earlier.size() - MAX_TIES); i--) {
            Change other = earlier.get(i);
            if (!other.position().ties(change.position())) {
                break;
            }
            if (sources.indexOf(other) != sources.indexOf(change)) {
                continue;
            }
            if (other.kind() == change.kind() && other.patch().equals(change.patch())) {
                repeated++;
                return;
            }
            conflict |= contradict(change, other);
        }
        conflictingTies += conflict ? 1 : 0;
        countNew(change, newest);
    }

    void countNew(Change change, long newest) {
        moved += change.movedFrom() == null ? 0 : 1;
        long time = change.position().time();
        if (time < newest) {
            late++;
            lateness = Math.max(lateness, newest - time);
        } else {
            inOrder++;
        }
    }

    void countErased(Change change) {
        noteErased(change);
        erased++;
    }

    void countCorrection(@Nullable Version before, @Nullable Version after) {
        takenBack += before == null ? 0 : 1;
        if (before != null && after == null) {
            earliestGone = Math.min(earliestGone, before.from());
        }
        written += after == null ? 0 : 1;
    }

    private static boolean contradict(Change one, Change other) {
        if (one.kind() == Change.Kind.DELETE || other.kind() == Change.Kind.DELETE) {
            return true;
        }
        Patch patch = one.patch();
        for (int i = 0; i < patch.size(); i++) {
            Edit rival = other.patch().get(patch.name(i));
            if (rival != null && !rival.equals(patch.value(i))) {
                return true;
            }
        }
        return false;
    }
}
