package dev.retcon.mend.rebuild;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.Job;
import dev.retcon.engine.TableKey;
import dev.retcon.engine.orders.Erase;
import dev.retcon.engine.orders.Order;
import dev.retcon.job.progress.TakenRejections;
import dev.retcon.kafka.client.DirectWriter;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.kafka.orders.OrderLog;
import dev.retcon.mend.rebuild.steps.Finding;
import dev.retcon.output.OutputRecord;
import dev.retcon.state.Documents;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;

/**
 * What a rebuild has to write beside the rows: new rejections, orders, and which old rejections it has taken in. They wait until nothing can be refused any
 * more, most of them in a file, since a wrong edit can reject every record.
 */
final class Findings implements AutoCloseable {
    private static final int TRANSACTION_BYTES = 8 << 20;

    private final Job job;
    private final Path file;
    private final OutputStream records;

    /** The furthest erase of each key that was merged into an erased one, by table and key. */
    private final Map<String, Erase> erases = new HashMap<>();

    private final Map<TableKey, Long> newErasures = new HashMap<>();
    private final TakenRejections taken;

    Findings(Job job, Path file) throws IOException {
        this.job = job;
        this.file = file;
        taken = new TakenRejections(job, Commits.readStable(job));
        records = new BufferedOutputStream(file.getFileSystem().create(file, FileSystem.WriteMode.NO_OVERWRITE));
    }

    void add(Finding finding) {
        switch (finding.kind()) {
            case REJECTION -> keep(finding.document());
            case RETRIAL -> {
                Finding.Retrial retrial = Documents.read(finding.document(), Finding.Retrial.class);
                taken.set(retrial.partition(), retrial.offset(), retrial.taken());
            }
            case NEW_ERASURE -> {
                Finding.NewErasure erasure = Documents.read(finding.document(), Finding.NewErasure.class);
                newErasures.put(TableKey.parse(erasure.tableKey()), erasure.reach());
            }
            case UNRECORDED_ERASE -> add(Documents.read(finding.document(), Erase.class));
            case ERASE_OF_MERGED -> {
                Erase erase = Documents.read(finding.document(), Erase.class);
                erase.keys()
                        .forEach(key -> erases.merge(
                                erase.table() + key, erase, (one, other) -> one.reachesAsFarAs(other) ? one : other));
            }
        }
    }

    /** By key, how far the erases reach that consumers have yet to hear of. */
    Map<TableKey, Long> newErasures() {
        return newErasures;
    }

    void add(Order order) {
        keep(Documents.write(OrderLog.recordOf(job, order)));
    }

    private void keep(byte[] record) {
        try {
            records.write(record);
            records.write('\n');
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns how many keys the next run is left to erase. */
    int write() throws IOException {
        records.close();
        for (Erase given : OrderLog.read(job).all(Erase.class)) {
            given.keys()
                    .forEach(key -> erases.computeIfPresent(
                            given.table() + key, (name, due) -> given.reachesAsFarAs(due) ? null : due));
        }
        try (DirectWriter writer = new DirectWriter(job, Map.of());
                BufferedReader lines = new BufferedReader(
                        new InputStreamReader(file.getFileSystem().open(file), UTF_8))) {
            erases.values().stream().distinct().forEach(erase -> writer.write(OrderLog.recordOf(job, erase)));
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                writer.write(Documents.read(line.getBytes(UTF_8), OutputRecord.class));
                if (writer.heldBytes() >= TRANSACTION_BYTES) {
                    writer.commit();
                }
            }
            taken.changes().forEach(writer::write);
            writer.commit();
        }
        return erases.size();
    }

    @Override
    public void close() throws IOException {
        records.close();
        file.getFileSystem().delete(file, false);
    }
}
