package dev.retcon.mend.rebuild;

import dev.retcon.job.Uids;
import dev.retcon.job.commit.Ledger;
import dev.retcon.mend.rebuild.steps.Seed;
import dev.retcon.state.Documents;
import dev.retcon.state.savepoint.SavepointFolder;
import dev.retcon.state.savepoint.SavingOperator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.core.fs.Path;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;

/** A rebuild's savepoint: the timelines that the {@link SeedFunction} has written, and a ledger. */
final class NewSavepoint {
    private final Path folder;
    private final long checkpoint;
    private final Ledger ledger;
    private final Map<Integer, byte[]> subtasks = new HashMap<>();

    NewSavepoint(Path folder, long checkpoint, Ledger ledger) {
        this.folder = folder;
        this.checkpoint = checkpoint;
        this.ledger = ledger;
    }

    OneInputStreamOperator<Seed, Tuple2<Integer, byte[]>> operator(SeedFunction seeder) {
        return new SavingOperator<>(seeder, checkpoint, folder.toString(), Tuple2::of);
    }

    void add(int subtask, byte[] handles) {
        subtasks.put(subtask, handles);
    }

    /** Finishes the savepoint, once every subtask has saved its timelines. */
    void complete(int parallelism, int maxParallelism) throws Exception {
        List<byte[]> timelines = IntStream.range(0, parallelism)
                .mapToObj(subtask -> Objects.requireNonNull(subtasks.get(subtask), "a subtask has not saved its state"))
                .toList();
        SavepointFolder savepoint = new SavepointFolder(folder, checkpoint, maxParallelism);
        savepoint.addSaved(Uids.TIMELINES, timelines);
        savepoint.addUnionEntry(Uids.MARKS, Ledger.descriptor(), Documents.write(ledger));
        savepoint.complete();
    }
}
