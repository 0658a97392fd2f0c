package dev.retcon.mend.repair;

import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Refusal;
import dev.retcon.engine.timeline.ends.CloseRecord;
import dev.retcon.job.Uids;
import dev.retcon.job.commit.Baseline;
import dev.retcon.job.commit.Ledger;
import dev.retcon.job.commit.SavedEditions;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.kafka.connector.InputSource;
import dev.retcon.state.CloseFormat;
import dev.retcon.state.savepoint.SavedKeys;
import dev.retcon.state.savepoint.SavedOperators;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.state.ListStateDescriptor;

/** The small parts of a checkpoint, read without starting Flink: the ledger, and where each input stands. */
public final class SavedRun {
    private final String path;
    private final SavedOperators operators;

    public SavedRun(String path) {
        this.path = path;
        try {
            operators = new SavedOperators(path);
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    public long checkpoint() {
        return operators.checkpoint();
    }

    public Ledger ledger() {
        List<byte[]> parts = read(Uids.MARKS, Ledger.descriptor());
        if (parts.isEmpty()) {
            throw new Refusal("The state at " + path + " was not saved by Retcon. Name a savepoint of this job.");
        }
        return Ledger.join(parts);
    }

    /** The highest {@code _revision} that the job had written. */
    public long revision() {
        return read(Uids.TIMELINES, Uids.revisions()).stream().reduce(0L, Math::max);
    }

    /** What the keys have been written under, also by a repair from this state. */
    public SavedEditions editions(Job job, Commits commits) {
        return Baseline.of(job, commits, ledger()).update(SavedEditions.join(read(Uids.TIMELINES, Uids.editions())));
    }

    /** The truncates and the ends of extracts, by table. */
    public Map<String, List<CloseRecord>> closeRecords() {
        Map<String, List<CloseRecord>> records = new HashMap<>();
        read(Uids.TIMELINES, Uids.closes()).forEach(bytes -> records.putAll(CloseFormat.read(bytes)));
        return records;
    }

    public boolean hasReadableKeys() {
        return operators.hasReadableKeys(Uids.TIMELINES);
    }

    /** @param work a folder for working files */
    public SavedKeys keys(Path work) throws IOException {
        return operators.keys(Uids.TIMELINES, work);
    }

    /** Where an input stands. A rebuild's savepoint has no state of sources, and keeps their offsets in its ledger. */
    public List<byte[]> splits(Table table, Input input) throws IOException {
        Ledger.Rebuilt rebuilt = ledger().rebuilt();
        if (rebuilt != null) {
            return InputSource.splitsAt(
                    input.topic(), rebuilt.offsets().getOrDefault(input.id().path(table.name()), Map.of()));
        }
        try {
            return operators.splits(Uids.source(table, input));
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    private <T> List<T> read(String uid, ListStateDescriptor<T> descriptor) {
        try {
            return operators.unionList(uid, descriptor);
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    public Refusal unreadable(Exception cause) {
        return new Refusal("Cannot read the state at " + path + ": " + cause.getMessage()
                + " Put back a copy of it, or name with --from the folder of a"
                + " savepoint or a retained checkpoint, which holds a file _metadata.");
    }
}
