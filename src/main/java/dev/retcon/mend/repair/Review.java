package dev.retcon.mend.repair;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.Table;
import dev.retcon.engine.model.Key;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * A listing of differences that starts with their summary. The summary is known only at the end, so the lines wait in a
 * file. For one thread.
 */
final class Review implements AutoCloseable {
    private final Report report;
    private final Map<String, OutputSummary> byTopic = new LinkedHashMap<>();
    private final FileChannel file;
    private final Writer lines;
    private final Consumer<Difference> lister;

    /** @param work a folder for working files */
    Review(List<Plan> plans, Report report, Path work) throws IOException {
        this.report = report;
        for (Plan plan : plans) {
            plan.compared().forEach(output -> byTopic.put(output.topic(), new OutputSummary(plan.table(), output)));
        }
        file = FileChannel.open(
                Files.createTempFile(work, "retcon-differences", null),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
        lines = Channels.newWriter(file, UTF_8);
        lister = report.lister(plans, this::keep);
    }

    void add(Difference difference) {
        lister.accept(difference);
        if (difference.kind() != Difference.Kind.ERASED) {
            Objects.requireNonNull(byTopic.get(difference.subject().topic())).add(difference);
        }
    }

    /** The tables of which it would print values. */
    Set<Table> quotedTables() {
        return byTopic.values().stream()
                .filter(OutputSummary::hasExamples)
                .map(OutputSummary::table)
                .collect(Collectors.toSet());
    }

    void withhold(Table table, Set<Key> keys) {
        byTopic.values().stream()
                .filter(summary -> summary.table().name().equals(table.name()))
                .forEach(summary -> summary.dropExamples(keys::contains));
    }

    void print() throws IOException {
        lines.flush();
        BufferedReader kept = new BufferedReader(Channels.newReader(file.position(0), UTF_8));
        if (report.format() == Report.Format.JSON) {
            printJson(kept.lines().iterator());
        } else if (report.foundDifferences()) {
            byTopic.values().forEach(summary -> summary.lines().forEach(report::result));
            kept.lines().forEach(report::result);
        }
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private void printJson(Iterator<String> differences) {
        report.result("{\"outputs\":"
                + OutputSummary.array(byTopic.values().stream().map(OutputSummary::json)) + ",\"differences\":[");
        while (differences.hasNext()) {
            report.result(differences.next() + (differences.hasNext() ? "," : ""));
        }
        report.result("]}");
    }

    private void keep(String line) {
        try {
            lines.write(line + "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
