package dev.retcon.engine.timeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.cluster.JavaProcess;
import dev.retcon.engine.model.Key;
import dev.retcon.output.OutputRecord;
import dev.retcon.output.Revisions;
import dev.retcon.output.TableWriter;
import dev.retcon.reference.Settings;
import dev.retcon.simulation.JobFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.util.AbstractMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

/** A correction of 100,000 versions, which hold 30 MB of text, goes through a heap of 16 MB. */
class LongCorrectionIT {
    private static final int VERSIONS = 100_000;

    @Test
    void needsNoMoreHeapThanASmallOne(@TempDir Path folder) {
        try (JavaProcess child = JavaProcess.of(Child.class.getName(), folder.resolve("child.log"))
                .options("-Xmx16m")
                .start(List.of(folder.resolve("pages").toString()))) {
            assertThat(child.awaitSuccess(Duration.ofMinutes(2)))
                    .contains("the late change wrote 100001 versions", "the erase wrote 100001 versions");
        }
    }

    /** Counts what goes to the upsert history. */
    static final class Child {
        private long versions;

        public static void main(String[] args) throws RocksDBException {
            RocksDB.loadLibrary();
            try (Options options = new Options().setCreateIfMissing(true);
                    RocksDB database = RocksDB.open(options, args[0])) {
                new Child().run(database);
            }
        }

        private void run(RocksDB database) {
            Settings settings = Settings.of("{key: [id], time_type: number, inputs: [{topic: in, time: t}]}");
            TableWriter writer =
                    new TableWriter(JobFiles.job("test", Map.of("t", settings)).table("t"), new Revisions(0));
            DeepKey key =
                    new DeepKey(new Cells(database), writer.forKey(new Key("[\"a\"]"), this::record, this::tooLarge));
            key.fill(VERSIONS, time -> time + "x".repeat(300));

            versions = 0;
            key.set(1, "country", "France");
            System.out.println("the late change wrote " + versions + " versions");

            versions = 0;
            key.erase((long) VERSIONS * DeepKey.GAP / 2);
            System.out.println("the erase wrote " + versions + " versions");
        }

        private void record(OutputRecord record) {
            versions += record.topic().endsWith("history.upsert") ? 1 : 0;
        }

        private void tooLarge(String message) {
            throw new AssertionError(message);
        }
    }

    /** Bytes by name, off the heap. It tells nothing of the values that it replaces. */
    private static final class Cells extends AbstractMap<String, byte[]> {
        private final RocksDB database;

        Cells(RocksDB database) {
            this.database = database;
        }

        @Override
        public byte @Nullable [] get(Object name) {
            try {
                return database.get(name.toString().getBytes(UTF_8));
            } catch (RocksDBException e) {
                throw new IllegalStateException(e);
            }
        }

        @Override
        public byte @Nullable [] put(String name, byte[] value) {
            try {
                database.put(name.getBytes(UTF_8), value);
                return null;
            } catch (RocksDBException e) {
                throw new IllegalStateException(e);
            }
        }

        @Override
        public byte @Nullable [] remove(Object name) {
            try {
                database.delete(name.toString().getBytes(UTF_8));
                return null;
            } catch (RocksDBException e) {
                throw new IllegalStateException(e);
            }
        }

        /** Only the calendar is ever listed, and nothing waits here. */
        @Override
        public Set<Entry<String, byte[]>> entrySet() {
            return Set.of();
        }
    }
}
