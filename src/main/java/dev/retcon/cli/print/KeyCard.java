package dev.retcon.cli.print;

import dev.retcon.cli.print.Correction.Rewrite;
import dev.retcon.config.OwnColumn;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Literal;
import dev.retcon.output.Cells;
import dev.retcon.read.Validity;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One key's part of the history page, for {@code card.mustache}, which calls the public methods. */
final class KeyCard {
    /** Earlier corrections are folded away. */
    private static final int OPEN_CORRECTIONS = 3;

    private static final int MOST_CAUSES = 5;

    private final Table table;
    private final Validity validity;
    private final List<String> columns;
    private final List<Literal> key;
    private final List<Cells> versions;
    private final List<Correction> corrections;
    private final Set<Literal> correctedStarts;
    private final TimeAxis axis;

    record Bar(String kind, boolean endless, String style, String period, String label) {}

    record Cell(Shown value, boolean changed) {}

    record VersionLine(Bar bar, Shown from, Shown to, List<Cell> cells) {}

    record ColumnChange(String column, Shown before, Shown after) {}

    record RewriteLine(Shown from, String fate, List<ColumnChange> differences) {}

    record CorrectionBox(
            String title,
            Shown at,
            @Nullable String cause,
            @Nullable Shown erasedUntil,
            @Nullable Shown prunedBefore,
            List<Bar> takenBack,
            List<RewriteLine> rewrites) {
        public boolean takesBack() {
            return !takenBack.isEmpty();
        }
    }

    KeyCard(
            Table table,
            List<String> allColumns,
            List<Literal> key,
            List<Cells> versions,
            List<Correction> corrections) {
        this.table = table;
        this.key = key;
        this.versions = versions;
        this.corrections = corrections;
        validity = new Validity(table);
        columns = allColumns.stream()
                .filter(column ->
                        validity.isValue(column) || column.equals(table.names().get(OwnColumn.SOURCE)))
                .filter(column -> versions.stream().anyMatch(version -> !version.isNull(column)))
                .toList();
        correctedStarts =
                rewritten(corrections, Rewrite::after).map(validity::from).collect(Collectors.toSet());
        axis = new TimeAxis(
                table.timeType(),
                Stream.concat(versions.stream(), rewritten(corrections, Rewrite::before))
                        .flatMap(version -> Stream.of(validity.from(version), validity.to(version)))
                        .filter(Objects::nonNull)
                        .toList());
    }

    public List<Map<String, String>> key() {
        return IntStream.range(0, key.size())
                .mapToObj(i ->
                        Map.of("column", table.key().get(i), "text", key.get(i).text()))
                .toList();
    }

    public List<Shown> columns() {
        return columns.stream().map(Shown::of).toList();
    }

    public List<TimeAxis.Tick> ticks() {
        return axis.ticks();
    }

    public boolean hasVersions() {
        return !versions.isEmpty();
    }

    public List<VersionLine> versions() {
        return IntStream.range(0, versions.size()).mapToObj(this::line).toList();
    }

    public List<CorrectionBox> earlier() {
        return corrections.stream().limit(folded()).map(this::box).toList();
    }

    public List<CorrectionBox> recent() {
        return corrections.stream().skip(folded()).map(this::box).toList();
    }

    public @Nullable Integer earlierCount() {
        return folded() == 0 ? null : folded();
    }

    private int folded() {
        return Math.max(0, corrections.size() - OPEN_CORRECTIONS);
    }

    private VersionLine line(int index) {
        Cells version = versions.get(index);
        Literal to = validity.to(version);
        Literal end = to == null && index + 1 < versions.size() ? validity.from(versions.get(index + 1)) : to;
        String kind = "version" + (validity.isCurrent(version) ? " open" : "")
                + (correctedStarts.contains(validity.from(version)) ? " late" : "");
        List<Cell> cells = columns.stream()
                .map(column -> new Cell(
                        Shown.of(version.get(column)),
                        index > 0
                                && validity.isValue(column)
                                && !version.get(column)
                                        .equals(versions.get(index - 1).get(column))))
                .toList();
        return new VersionLine(
                bar(kind, version, end, Integer.toString(index + 1)),
                Shown.time(validity.from(version)),
                end(version),
                cells);
    }

    private Bar bar(String kind, Cells version, @Nullable Literal end, String label) {
        Literal from = validity.from(version);
        String period = TimeAxis.label(from) + (end == null ? " onward" : " to " + TimeAxis.label(end));
        return new Bar(kind, end == null, axis.bar(from, end), period, label);
    }

    private CorrectionBox box(Correction correction) {
        return new CorrectionBox(
                title(correction),
                Shown.time(Literal.ofText(correction.recordedAt().text().replaceFirst("\\.\\d{6}Z", "Z"))),
                cause(correction.causes()),
                correction.erasedUntil() == null ? null : Shown.time(correction.erasedUntil()),
                correction.prunedBefore() == null ? null : Shown.time(correction.prunedBefore()),
                rewritten(List.of(correction), Rewrite::before)
                        .map(version -> bar("gone", version, validity.to(version), "taken back"))
                        .toList(),
                correction.rewrites().stream().map(this::line).toList());
    }

    private static String title(Correction correction) {
        if (correction.erasedUntil() != null) {
            return "Erased";
        }
        return correction.prunedBefore() != null ? "Pruned" : "Corrected";
    }

    private static @Nullable String cause(List<String> causes) {
        if (causes.size() > MOST_CAUSES) {
            return String.join("; ", causes.subList(0, MOST_CAUSES)) + " and " + (causes.size() - MOST_CAUSES)
                    + " more";
        }
        return causes.isEmpty() ? null : String.join("; ", causes);
    }

    private RewriteLine line(Rewrite rewrite) {
        Cells before = rewrite.before();
        Cells after = rewrite.after();
        Shown from = Shown.time(validity.from(rewrite.version()));
        if (before == null || after == null) {
            return new RewriteLine(from, before == null ? "was put in." : "was taken out.", List.of());
        }
        List<ColumnChange> differences = new ArrayList<>(List.of(new ColumnChange("end", end(before), end(after))));
        Stream.concat(before.values().keySet().stream(), after.values().keySet().stream())
                .distinct()
                .filter(column -> validity.isValue(column) || columns.contains(column))
                .forEach(column -> differences.add(
                        new ColumnChange(column, Shown.of(before.get(column)), Shown.of(after.get(column)))));
        differences.removeIf(difference -> difference.before().equals(difference.after()));
        return new RewriteLine(from, "changed:", differences);
    }

    private Shown end(Cells version) {
        Literal to = validity.to(version);
        return to != null ? Shown.time(to) : Shown.none(validity.isCurrent(version) ? "open" : "not written");
    }

    private static Stream<Cells> rewritten(List<Correction> corrections, Function<Rewrite, @Nullable Cells> side) {
        return corrections.stream()
                .flatMap(correction -> correction.rewrites().stream())
                .map(side)
                .filter(Objects::nonNull);
    }
}
