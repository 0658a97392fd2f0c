package dev.retcon.input.mapping;

import static java.util.Objects.requireNonNullElse;

import dev.retcon.config.Input;
import dev.retcon.config.NameUse;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Patch;
import dev.retcon.engine.rules.Rules;
import dev.retcon.engine.text.Spelling;
import dev.retcon.input.format.Event;
import dev.retcon.input.value.BadRecord;
import dev.retcon.input.value.Fields;
import dev.retcon.input.value.Leaf;
import dev.retcon.input.value.Node;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks out for the columns and fields that an input's settings name, each until it has come once. */
public final class NameWatch {
    private static final int MOST_NAMES = 1_000;
    private static final int LONGEST_NAME = 100;

    private static final int DEEPEST_PATH = 4;
    /** A rare name may be awaited for long, so after this many events only one in as many is searched for a suggestion. */
    private static final int EVENTS_SEARCHED = 1_000;

    private final List<NameUse> seen = new ArrayList<>();
    private final List<Awaited> fields = new ArrayList<>();
    private final List<Awaited> columns = new ArrayList<>();
    private final Set<String> fieldsSeen = new TreeSet<>();
    private final Set<String> columnsSeen = new TreeSet<>();
    private final List<SourceField> unambiguous = new ArrayList<>();
    private final Set<String> twins = new HashSet<>();
    private final @Nullable PivotedRow pivot;
    private long events;

    private record Awaited(String setting, SourceField field) {}

    public NameWatch(Table table, Input input) {
        pivot = input.pivot() == null ? null : new PivotedRow(input.pivot());
        awaitedBy(table, input).forEach(each -> (namesColumns(each.setting()) ? columns : fields).add(each));
        steering(input).keySet().stream()
                .map(SourceField::new)
                .filter(SourceField::isInEvent)
                .forEach(unambiguous::add);
    }

    /** The fields that decide when a change happened and what it does, each with the first setting that names it. */
    public static Map<String, String> steering(Input input) {
        Map<String, String> settings = new LinkedHashMap<>();
        Optional.ofNullable(input.time()).ifPresent(name -> settings.put(name, "time"));
        Optional.ofNullable(input.until()).ifPresent(name -> settings.putIfAbsent(name, "until"));
        input.sequence().forEach(field -> settings.putIfAbsent(field.name(), "sequence"));
        input.conditions()
                .forEach((setting, condition) ->
                        condition.values().keySet().forEach(name -> settings.putIfAbsent(name, setting)));
        return settings;
    }

    /** Whether the job file still has a name that a reader has reported on. */
    public static boolean awaits(Table table, NameUse use) {
        return table.inputs().stream()
                .flatMap(input -> awaitedBy(table, input).stream())
                .anyMatch(each -> each.setting().equals(use.setting())
                        && each.field().name().equals(use.name()));
    }

    /** Whether a setting lists columns, and not fields. */
    public static boolean namesColumns(String setting) {
        return Set.of("track", "track_except", "prefer", "keep_first", "keep_when")
                .contains(setting);
    }

    private static List<Awaited> awaitedBy(Table table, Input input) {
        Map<String, Stream<String>> names = new LinkedHashMap<>();
        input.conditions().forEach((setting, condition) -> names.put(setting, condition.values().keySet().stream()));
        // A record that lacks its key is rejected, which is warning enough.
        names.put(
                "fields",
                input.fields().keySet().stream()
                        .filter(column -> !table.key().contains(column))
                        .flatMap(column -> input.field(column).from().stream()));
        // Against declared columns, the job file's reader has checked these.
        if (table.columns().isEmpty()) {
            Rules rules = table.rules();
            names.put(
                    rules.tracking() == Rules.Tracking.ONLY_LISTED ? "track" : "track_except",
                    rules.listed().stream().filter(name -> !table.key().contains(name)));
            names.put("keep_first", rules.extras().keepFirst().stream());
            names.put("prefer", rules.sources().prefer().keySet().stream());
            names.put(
                    "keep_when",
                    rules.keepWhen().columns().keySet().stream()
                            .filter(name -> !table.key().contains(name) && !name.contains(".")));
            names.put(
                    "include",
                    requireNonNullElse(input.include(), List.<String>of()).stream()
                            .filter(name -> !input.fields().containsKey(name)));
        }
        List<Awaited> awaited = new ArrayList<>();
        names.forEach(
                (setting, listed) -> listed.forEach(name -> awaited.add(new Awaited(setting, new SourceField(name)))));
        return awaited;
    }

    public void see(Event event, RecordParts record) {
        events++;
        if (!fields.isEmpty()) {
            takeSeen(fields, field -> isIn(event, record, field));
        }
        if (!fields.isEmpty() && isSearching()) {
            remember(event.row(), "", 1);
            remember(rowOf(event, record), "", 1);
            remember(event.envelope(), "", 1);
        }
    }

    /** Looks for settings whose names are in both the row and the envelope. */
    public void seeAdmitted(Event event, RecordParts record) {
        if (event.envelope().size() > 0 && !unambiguous.isEmpty()) {
            unambiguous.removeIf(field -> isTwice(event, record, field) && twins.add(field.name()));
        }
    }

    /** The fields that columns are read from. */
    public Fields rowOf(Event event, RecordParts record) {
        try {
            return pivot == null ? event.row() : pivot.of(event, event.kind(), record);
        } catch (BadRecord namesNoField) {
            return Fields.EMPTY;
        }
    }

    public Set<String> twins() {
        return new TreeSet<>(twins);
    }

    public void see(Patch patch) {
        for (int i = 0; i < patch.size() && !columns.isEmpty(); i++) {
            String column = patch.name(i);
            takeSeen(columns, listed -> Rules.isSpelling(listed.name(), column));
            remember(columnsSeen, column);
        }
    }

    public List<NameUse> uses() {
        List<NameUse> uses = new ArrayList<>(seen);
        if (events > 0) {
            columns.forEach(awaited -> uses.add(unseen(awaited, columnsSeen)));
            fields.forEach(awaited -> uses.add(unseen(awaited, fieldsSeen)));
        }
        return uses;
    }

    /** Looking must not reject a record that the conditions themselves would have skipped. */
    private static boolean isIn(Event event, RecordParts record, SourceField field) {
        try {
            return field.find(event, record) != null;
        } catch (BadRecord unreadable) {
            return true;
        }
    }

    /** Where both have the same value, it does not matter which is read. */
    private static boolean isTwice(Event event, RecordParts record, SourceField field) {
        try {
            Leaf outside = Node.scalar(field.find(Fields.EMPTY, event.envelope(), record));
            Leaf inside = outside == null ? null : Node.scalar(field.find(event.row(), Fields.EMPTY, record));
            return outside != null && inside != null && !inside.text().equals(outside.text());
        } catch (BadRecord unreadable) {
            return false;
        }
    }

    private boolean isSearching() {
        return events <= EVENTS_SEARCHED || events % EVENTS_SEARCHED == 0;
    }

    private void takeSeen(List<Awaited> awaited, Predicate<SourceField> hasCome) {
        awaited.removeIf(each -> hasCome.test(each.field())
                && seen.add(new NameUse(each.setting(), each.field().name(), true, null)));
    }

    private void remember(Fields object, String prefix, int depth) {
        for (int i = 0; i < object.size(); i++) {
            if (depth < DEEPEST_PATH && object.value(i) instanceof Fields inner) {
                remember(inner, prefix + object.name(i) + ".", depth + 1);
            } else {
                remember(fieldsSeen, prefix + object.name(i));
            }
        }
    }

    private void remember(Set<String> names, String name) {
        if (isSearching() && names.size() < MOST_NAMES && name.length() <= LONGEST_NAME) {
            names.add(name);
        }
    }

    private static NameUse unseen(Awaited awaited, Set<String> names) {
        String name = awaited.field().name();
        return new NameUse(awaited.setting(), name, false, names.isEmpty() ? null : Spelling.nearest(name, names));
    }
}
