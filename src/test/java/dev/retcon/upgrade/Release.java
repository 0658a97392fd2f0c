package dev.retcon.upgrade;

import dev.retcon.cli.Main;
import dev.retcon.cluster.FlinkCluster;
import dev.retcon.cluster.JavaProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** The earlier release that the property {@code upgrade.from} names. {@code .ci/upgrade} builds it. */
final class Release {
    private static final String VERSION =
            Objects.requireNonNull(System.getProperty("upgrade.from"), "Run .ci/upgrade.");
    private static final Path HOME = Path.of("target/release-" + VERSION);

    static final String JOB_JAR = HOME.resolve(FlinkCluster.JOB_JAR).toString();

    private Release() {}

    /** That is 0.1.0, which has no orders, extracts, waiting changes or {@code sync}. */
    static boolean isFirst() {
        return VERSION.equals("0.1.0");
    }

    static JavaProcess start(List<String> arguments, Path output) throws IOException {
        return JavaProcess.of(Main.class.getName(), output)
                .classPath(List.of(
                        HOME.resolve("target/retcon.jar").toString(),
                        Files.readString(HOME.resolve("target/runtime.classpath"))))
                .options("-Xmx1g", "-Dlog4j2.configurationFile=" + HOME.resolve("conf/log4j2.properties"))
                .start(arguments);
    }
}
