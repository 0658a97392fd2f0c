package dev.retcon;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.properties.CanBeAnnotated.Predicates.annotatedWith;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.retcon.engine.model.Change;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.annotation.Experimental;
import org.apache.flink.annotation.Internal;
import org.apache.flink.annotation.Public;
import org.apache.flink.annotation.PublicEvolving;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Which package may use which package and library. */
class ArchitectureTest {
    private static final String FLINK = "org.apache.flink..";
    private static final String KAFKA_CLIENTS = "org.apache.kafka.clients..";
    private static final String KAFKA_COMMON = "org.apache.kafka.common..";
    private static final String JACKSON = "com.fasterxml.jackson..";
    private static final String AVRO = "org.apache.avro..";
    private static final String CSV = "de.siegmar.fastcsv..";
    private static final String JLINE = "org.jline.utils..";
    private static final String LOGGING = "org.slf4j..";
    private static final int MOST_FILES = 25;

    /** From the top down. A package may use those below it, the JDK, Apache Commons and its own libraries. */
    private static final List<Layer> LAYERS = List.of(
            new Layer("cli", "picocli..", KAFKA_CLIENTS, KAFKA_COMMON, LOGGING),
            new Layer("cli.options", "picocli..", "me.tongfei.progressbar.."),
            new Layer("cli.console", LOGGING),
            new Layer("cli.status", KAFKA_CLIENTS, KAFKA_COMMON),
            new Layer("cli.print", CSV, JLINE, "com.github.mustachejava.."),
            new Layer("mend.prune", KAFKA_COMMON),
            new Layer(
                    "sync.iceberg",
                    "org.apache.iceberg..",
                    "org.apache.parquet..",
                    "software.amazon.awssdk..",
                    KAFKA_CLIENTS,
                    KAFKA_COMMON),
            new Layer("sync.iceberg.storage", "org.apache.iceberg.."),
            new Layer("sync.postgres", "org.postgresql.."),
            new Layer("sync", KAFKA_CLIENTS, KAFKA_COMMON),
            new Layer("local", FLINK, KAFKA_CLIENTS, KAFKA_COMMON, "org.apache.logging.log4j..", LOGGING, JLINE),
            new Layer("local.broker", "kafka..", "org.apache.kafka..", "scala..", LOGGING),
            new Layer("local.shortage", KAFKA_COMMON),
            new Layer("mend.purge", AVRO, JACKSON, KAFKA_CLIENTS, KAFKA_COMMON),
            new Layer("mend.undo"),
            new Layer("read.rejected", KAFKA_CLIENTS, KAFKA_COMMON),
            new Layer("read", KAFKA_CLIENTS, KAFKA_COMMON),
            new Layer("read.known"),
            new Layer("read.sort"),
            new Layer("load", KAFKA_CLIENTS, KAFKA_COMMON),
            new Layer("init"),
            new Layer("input.files", "org.apache.parquet..", AVRO, JACKSON, CSV, KAFKA_CLIENTS, KAFKA_COMMON),
            new Layer("", FLINK),
            new Layer("mend.move", FLINK, KAFKA_COMMON),
            new Layer("read.explain", KAFKA_CLIENTS, KAFKA_COMMON),
            new Layer("mend.rebuild", FLINK, KAFKA_CLIENTS, KAFKA_COMMON),
            new Layer("mend.rebuild.steps"),
            new Layer("mend.repair", FLINK, KAFKA_CLIENTS, KAFKA_COMMON),
            new Layer("job", FLINK, "org.rocksdb.."),
            new Layer("job.commit", FLINK),
            new Layer("mend.erase", KAFKA_COMMON),
            new Layer("job.settings", JACKSON, KAFKA_COMMON),
            new Layer("job.progress", KAFKA_COMMON),
            new Layer("kafka.commits", KAFKA_CLIENTS),
            new Layer("kafka.inputs", KAFKA_CLIENTS, KAFKA_COMMON),
            new Layer("kafka.orders", KAFKA_CLIENTS, KAFKA_COMMON),
            new Layer("kafka.connector", FLINK, KAFKA_CLIENTS, KAFKA_COMMON),
            new Layer("kafka.client", KAFKA_CLIENTS, KAFKA_COMMON, LOGGING),
            new Layer("state.savepoint", FLINK, "org.rocksdb.."),
            new Layer("state", FLINK, JACKSON),
            new Layer("output.audit"),
            new Layer("output", JACKSON),
            new Layer("output.avro"),
            new Layer("input"),
            new Layer("input.watch"),
            new Layer("input.mapping"),
            new Layer("input.format"),
            new Layer("input.codec", AVRO, JACKSON),
            new Layer("input.value"),
            new Layer("input.registry", JACKSON, KAFKA_COMMON),
            new Layer("config.file", "org.snakeyaml.engine.."),
            new Layer("config"),
            new Layer("config.crm"),
            new Layer("config.secret", KAFKA_COMMON),
            new Layer("engine"),
            new Layer("engine.orders"),
            new Layer("engine.timeline"),
            new Layer("engine.timeline.report"),
            new Layer("engine.timeline.prune"),
            new Layer("engine.timeline.ends"),
            new Layer("engine.timeline.rows", "com.github.difflib.."),
            new Layer("engine.rules"),
            new Layer("engine.model"),
            new Layer("engine.text"));

    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .importUrl(Change.class.getProtectionDomain().getCodeSource().getLocation());

    @ParameterizedTest
    @FieldSource("LAYERS")
    void aLayerUsesOnlyWhatIsBelowItAndItsOwnLibraries(Layer layer) {
        List<String> allowed = new ArrayList<>(List.of("java..", "javax..", "org.jspecify..", "org.apache.commons.."));
        allowed.addAll(layer.libraries());
        LAYERS.subList(LAYERS.indexOf(layer), LAYERS.size()).forEach(below -> allowed.add(below.name()));

        classes()
                .that()
                .resideInAPackage(layer.name())
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(allowed.toArray(String[]::new))
                .check(PRODUCT);
    }

    @Test
    void eachPackageIsALayerThatSaysItsJobAndCanBeTakenIn() {
        Map<String, List<String>> files = topLevel()
                .collect(Collectors.groupingBy(
                        JavaClass::getPackageName, Collectors.mapping(JavaClass::getSimpleName, Collectors.toList())));

        assertThat(files.keySet())
                .containsExactlyInAnyOrderElementsOf(
                        LAYERS.stream().map(Layer::name).toList());
        assertThat(files.values())
                .allSatisfy(names -> assertThat(names).contains("package-info").hasSizeLessThanOrEqualTo(MOST_FILES));
    }

    @Test
    void noClassNameIsUsedTwice() {
        assertThat(topLevel().map(JavaClass::getSimpleName).filter(name -> !name.equals("package-info")))
                .doesNotHaveDuplicates();
    }

    @Test
    void theConnectorsInternalTypesStayInOnePackage() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.retcon.kafka.connector")
                .should()
                .dependOnClassesThat(
                        resideInAPackage("org.apache.flink.connector.kafka..").and(annotatedWith(Internal.class)))
                .check(PRODUCT);
    }

    @Test
    void flinksInternalClassesStayInAFewPackages() {
        assertThat(packagesThatUse(ArchitectureTest::isFlinkInternal))
                .containsExactlyInAnyOrder(
                        // The streaming operators, and their access to keyed state.
                        "dev.retcon.job",
                        "dev.retcon.job.commit",
                        "dev.retcon.state",
                        // The wrappers of the Kafka source and sink.
                        "dev.retcon.kafka.connector",
                        "dev.retcon.state.savepoint",
                        // The embedded cluster.
                        "dev.retcon.local");
    }

    @Test
    void theInternalsOfSavepointsStayInOnePackage() {
        Predicate<JavaClass> ofSavepoints = type -> type.getPackageName().startsWith("org.apache.flink.state.api")
                || type.getPackageName().startsWith("org.apache.flink.runtime.checkpoint.metadata")
                || type.getSimpleName().matches("Checkpoints|Operator(Subtask)?State|.*StateHandle");

        assertThat(packagesThatUse(ofSavepoints.and(ArchitectureTest::isFlinkInternal)))
                .containsExactly("dev.retcon.state.savepoint");
    }

    @Test
    void theJobJarNeedsNothingThatItLeavesOut() {
        String[] leftOut = {
            "dev.retcon.cli..",
            "dev.retcon.sync..",
            "dev.retcon.local..",
            "dev.retcon.mend.purge..",
            "dev.retcon.mend.undo..",
            "dev.retcon.mend.prune..",
            "dev.retcon.read",
            "dev.retcon.read.rejected",
            "dev.retcon.input.files..",
            "dev.retcon.load..",
            "dev.retcon.init..",
            CSV
        };

        noClasses()
                .that()
                .resideOutsideOfPackages(leftOut)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(leftOut)
                .check(PRODUCT);
    }

    private static Set<String> packagesThatUse(Predicate<JavaClass> used) {
        return PRODUCT.stream()
                .filter(user ->
                        user.getDirectDependenciesFromSelf().stream().anyMatch(use -> used.test(use.getTargetClass())))
                .map(JavaClass::getPackageName)
                .collect(Collectors.toSet());
    }

    /** Flink promises nothing of a class without one of these annotations. A nested class is as stable as its owner. */
    private static boolean isFlinkInternal(JavaClass type) {
        JavaClass base = type.getBaseComponentType();
        return base.getName().startsWith("org.apache.flink.")
                && Stream.of(Public.class, PublicEvolving.class, Experimental.class)
                        .noneMatch(base::isAnnotatedWith)
                && (base.isAnnotatedWith(Internal.class)
                        || base.getEnclosingClass()
                                .map(ArchitectureTest::isFlinkInternal)
                                .orElse(true));
    }

    private static Stream<JavaClass> topLevel() {
        return PRODUCT.stream().filter(JavaClass::isTopLevelClass);
    }

    private record Layer(String name, List<String> libraries) {
        Layer(String name, String... libraries) {
            this(name.isEmpty() ? "dev.retcon" : "dev.retcon." + name, List.of(libraries));
        }
    }
}
