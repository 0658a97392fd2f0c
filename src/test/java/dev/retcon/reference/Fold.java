package dev.retcon.reference;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.POJONode;
import dev.retcon.reference.Fact.Effect;
import dev.retcon.reference.Fact.Rewrite;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sorts all facts of one key, folds each source's into a history of its own, and joins those by time. It is slow so that
 * it can be plainly right.
 */
final class Fold {
    /** Where several end a key at one time, the first of these counts. */
    private static final List<String> REASONS =
            List.of("merged", "deleted", "filtered", "ended", "missing", "never there");

    private final Settings settings;
    private final List<Span> spans = new ArrayList<>();
    private final Map<String, NavigableMap<Long, Standing>> histories = new HashMap<>();
    private final List<String> presentIn;
    private final Map<String, List<String>> sourcesByColumn = new HashMap<>();
    private boolean present;

    /** A source's row. A deleted one keeps its last fields, for a restore. */
    private record Standing(ObjectNode fields, @Nullable String goneAs) {
        boolean present() {
            return goneAs == null;
        }
    }

    /** A version: its fields, the fact that its lineage names, its first and last step, and the step that ended it. */
    record Span(
            ObjectNode fields,
            Fact first,
            long from,
            long lastSeen,
            @Nullable Long end,
            @Nullable List<String> changed,
            @Nullable String endReason) {}

    private Fold(Settings settings) {
        this.settings = settings;
        presentIn = settings.presentIn();
    }

    static List<Span> of(List<Fact> facts, Settings settings) {
        Fold fold = new Fold(settings);
        List<Fact> counted = new ArrayList<>();
        surviving(facts, settings).stream()
                .collect(Collectors.groupingBy(
                        fact -> settings.sourceOf(fact.record().topic())))
                .forEach((source, own) -> own.stream()
                        .filter(fact -> !fact.rowEnd() || stillStands(fact.endOf(), fact, own, settings))
                        .sorted(Fact.ORDER)
                        .forEach(fact -> {
                            boolean gone = !fold.at(source, fact.time().step()).present();
                            if (fact.effect() != Effect.LISTED && !(fact.effect() == Effect.END && gone)) {
                                counted.add(fact);
                                fold.apply(source, fact);
                            }
                        }));
        counted.stream()
                .sorted(Fact.ORDER)
                .collect(Collectors.groupingBy(fact -> fact.time().step(), TreeMap::new, Collectors.toList()))
                .forEach(fold::step);
        return fold.spans;
    }

    /**
     * An imported row's end is void if the row is erased, or stated again with a higher sequence, or if a row with a later
     * start spans that end. Under {@code last_seen} a row spans up to its own end, and otherwise all that follows it.
     */
    private static boolean stillStands(Fact row, Fact end, List<Fact> surviving, Settings settings) {
        Predicate<Fact> imports = fact -> !fact.rowEnd()
                && (fact.effect() == Effect.FULL || fact.effect() == Effect.COLUMNS)
                && settings.inputOf(fact.record().topic()).has("until");
        Predicate<Fact> isRevised = fact -> !fact.sequence().isEmpty()
                && surviving.stream()
                        .filter(imports)
                        .anyMatch(other -> other.time().equals(fact.time())
                                && Fact.compareSequences(fact.sequence(), other.sequence()) < 0);
        Predicate<Fact> spans = other -> row.lastSeen() == null
                || (!isRevised.test(other)
                        && other.lastSeen() != null
                        && other.lastSeen() >= end.time().step());
        return surviving.contains(row)
                && !isRevised.test(row)
                && surviving.stream()
                        .filter(other -> imports.test(other) || (other.effect() == Effect.FULL && !other.rowEnd()))
                        .noneMatch(other -> other.time().isAfter(row.time())
                                && other.time().step() < end.time().step()
                                && spans.test(other));
    }

    static List<Fact> surviving(List<Fact> facts, Settings settings) {
        List<Fact> erases =
                facts.stream().filter(fact -> fact.effect() == Effect.ERASE).toList();
        return erases.isEmpty()
                ? facts
                : facts.stream()
                        .filter(fact -> erases.stream().noneMatch(erase -> covers(erase, fact, settings)))
                        .toList();
    }

    static boolean covers(Fact erase, Fact fact, Settings settings) {
        if (fact.time().step() == erase.time().step() && settings.scale() == Scale.DATE) {
            return !fact.time().exact().isAfter(erase.time().exact());
        }
        return fact.time().step() <= erase.time().step();
    }

    private void step(long time, List<Fact> facts) {
        boolean wasPresent = present;
        present = presentIn.stream().anyMatch(source -> at(source, time).present());
        ObjectNode row = (ObjectNode) Json.canonical(joined(time));
        boolean inSources = present;
        present &= settings.keeps(facts.get(0).key(), row);
        List<String> changed = null;
        if (wasPresent) {
            Span open = spans.remove(spans.size() - 1);
            changed = differing(open.fields(), row);
            if (present && !settings.onEvent() && changed.isEmpty()) {
                settings.keepFirst()
                        .forEach(column -> row.set(column, open.fields().get(column)));
                spans.add(new Span(
                        (ObjectNode) Json.canonical(row.removeNulls()),
                        open.first(),
                        open.from(),
                        time,
                        null,
                        open.changed(),
                        null));
                return;
            }
            String reason = present ? "changed" : inSources ? "filtered" : whyGone(time);
            spans.add(
                    new Span(open.fields(), open.first(), open.from(), open.lastSeen(), time, open.changed(), reason));
        }
        if (present) {
            // The end of the row before is no record of this version.
            Fact first = facts.stream().filter(Fact::hasLineage).findFirst().orElse(facts.get(0));
            spans.add(new Span(row, first, time, time, null, changed, null));
        }
    }

    private String whyGone(long time) {
        return presentIn.stream()
                .filter(source -> at(source, time - 1).present())
                .map(source -> at(source, time).goneAs())
                .min(Comparator.comparing(REASONS::indexOf))
                .orElseThrow();
    }

    private ObjectNode joined(long time) {
        ObjectNode row = Json.object();
        for (String source : histories.keySet()) {
            at(source, time).fields().fieldNames().forEachRemaining(column -> {
                for (String candidate : sourcesByColumn.computeIfAbsent(column, settings::sourcesFor)) {
                    Standing standing = at(candidate, time);
                    if (standing.present() && standing.fields().has(column)) {
                        row.putIfAbsent(column, standing.fields().get(column));
                    }
                }
            });
        }
        return row;
    }

    private Standing at(String source, long time) {
        Map.Entry<Long, Standing> last =
                histories.getOrDefault(source, new TreeMap<>()).floorEntry(time);
        return last == null ? new Standing(Json.object(), "never there") : last.getValue();
    }

    private void apply(String source, Fact fact) {
        Standing old = at(source, fact.time().step());
        ObjectNode before = old.present() || fact.effect() == Effect.RESTORE ? old.fields() : Json.object();
        if (fact.effect() == Effect.COLUMNS) {
            before = before.deepCopy()
                    .without(fact.fields()
                            .propertyStream()
                            .map(Map.Entry::getKey)
                            .toList());
        }
        Standing now = fact.endReason() != null
                ? new Standing(
                        old.fields(),
                        Stream.of(old.goneAs(), fact.endReason())
                                .filter(Objects::nonNull)
                                .min(Comparator.comparing(REASONS::indexOf))
                                .orElseThrow())
                : new Standing(
                        merge(fact.effect() == Effect.FULL ? Json.object() : before, fact.fields(), before), null);
        histories
                .computeIfAbsent(source, first -> new TreeMap<>())
                .put(fact.time().step(), now);
    }

    /** RFC 7396, and rewrites of the columns as they were {@code before}. */
    private static ObjectNode merge(JsonNode target, JsonNode patch, JsonNode before) {
        ObjectNode merged = target.isObject() ? target.deepCopy() : Json.object();
        for (Map.Entry<String, JsonNode> member : patch.properties()) {
            JsonNode value = member.getValue();
            if (value instanceof POJONode rewrite) {
                value = ((Rewrite) rewrite.getPojo()).from(before.path(member.getKey()));
            } else if (value.isObject()) {
                value = merge(merged.path(member.getKey()), value, MissingNode.getInstance());
            }
            if (value.isNull() || value.isMissingNode()) {
                merged.remove(member.getKey());
            } else {
                merged.set(member.getKey(), value);
            }
        }
        return merged;
    }

    private List<String> differing(ObjectNode one, ObjectNode other) {
        return Stream.concat(one.propertyStream(), other.propertyStream())
                .map(Map.Entry::getKey)
                .filter(column -> settings.tracks(column) && !one.path(column).equals(other.path(column)))
                .distinct()
                .sorted()
                .toList();
    }
}
