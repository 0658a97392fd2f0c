package dev.retcon.bench;

import dev.retcon.bench.check.Reference;
import dev.retcon.bench.launch.Launcher;
import dev.retcon.bench.report.Report;
import dev.retcon.testkit.MemoryRegistry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.apache.flink.util.FileUtils;
import org.apache.flink.util.IOUtils;

/** What all runs share: the broker, DuckDB, the profile and a folder that goes when the benchmark ends. */
public final class Rig implements AutoCloseable {
    private static final long STARTED = System.nanoTime();

    private final Options options;
    private final Profile profile;
    private final Path folder;
    private final BenchBroker broker;
    private final Reference reference;
    private final Launcher launcher;
    private final Map<String, Reference.Tables> expected = new HashMap<>();
    private final MemoryRegistry registry = new MemoryRegistry();
    private int names;

    Rig(Options options) throws Exception {
        this.options = options;
        Path jfr = options.jfr();
        this.profile = jfr == null ? Profile.NONE : Profile.into(jfr);
        // Under target and not in the system's temporary folder, which may be memory.
        this.folder = Files.createTempDirectory(Files.createDirectories(Path.of("target")), "bench-")
                .toAbsolutePath();
        this.broker = new BenchBroker(folder);
        this.reference = new Reference(folder);
        this.launcher = new Launcher(options);
    }

    public static void progress(String format, Object... values) {
        long seconds = (System.nanoTime() - STARTED) / 1_000_000_000;
        System.err.printf(Locale.ROOT, "%2d:%02d %s%n", seconds / 60, seconds % 60, Report.text(format, values));
    }

    public Options options() {
        return options;
    }

    public Profile profile() {
        return profile;
    }

    public Path folder() {
        return folder;
    }

    public BenchBroker broker() {
        return broker;
    }

    Launcher launcher() {
        return launcher;
    }

    public MemoryRegistry registry() {
        return registry;
    }

    public Reference reference() {
        return reference;
    }

    public String freshName(String kind) {
        return kind + "_" + ++names;
    }

    /** The events are seeded, so DuckDB need derive the tables of one workload at one size only once. */
    public Reference.Tables expected(InputTopic input) throws SQLException {
        String events = input.workload() + " " + input.sent() + " of " + input.measuredCount();
        if (!expected.containsKey(events)) {
            long start = System.nanoTime();
            expected.put(events, reference.expected(input.workload().shape(), input.file()));
            progress(
                    "%s: DuckDB expects %,d versions, after %.1f s",
                    input.workload(), expected.get(events).history().rows(), (System.nanoTime() - start) / 1e9);
        }
        return expected.get(events);
    }

    @Override
    public void close() throws Exception {
        IOUtils.closeAll(launcher, registry, reference, broker, () -> FileUtils.deleteDirectory(folder.toFile()));
    }
}
