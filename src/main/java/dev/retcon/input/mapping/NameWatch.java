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
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** Looks out for the columns and fields that an input's settings name, each until it has come once. */
public final class NameWatch {
    private static final int MOST_NAMES = 1_000;
    private static final int LONGEST_NAME = 100;

    /** Only so many events are searched for a name to suggest, since one that is rare may be awaited for long. */
    private static final int EVENTS_SEARCHED = 10_000;

    private final List<NameUse> seen = new ArrayList<>();
    private final List<Awaited> fields = new ArrayList<>();
    private final List<Awaited> columns = new ArrayList<>();
    private final Set<String> fieldsSeen = new TreeSet<>();
    private final Set<String> columnsSeen = new TreeSet<>();
    private long events;

    private record Awaited(String setting, SourceField field) {}

    public NameWatch(Table table, Input input) {
        input.conditions().forEach((setting, condition) -> condition
                .values()
                .keySet()
                .forEach(name -> fields.add(new Awaited(setting, new SourceField(name)))));
        // Against declared columns, the job file's reader has checked these.
        if (table.columns().isEmpty()) {
            String setting = table.rules().tracking() == Rules.Tracking.ONLY_LISTED ? "track" : "track_except";
            table.rules().listed().stream()
                    .filter(name -> !table.key().contains(name))
                    .sorted()
                    .forEach(name -> columns.add(new Awaited(setting, new SourceField(name))));
            table.rules().sources().prefer().keySet().stream()
                    .sorted()
                    .forEach(name -> columns.add(new Awaited("prefer", new SourceField(name))));
            table.rules().extras().keepFirst().stream()
                    .sorted()
                    .forEach(name -> columns.add(new Awaited("keep_first", new SourceField(name))));
            table.rules().keepWhen().columns().keySet().stream()
                    .filter(name -> !table.key().contains(name) && !name.contains("."))
                    .sorted()
                    .forEach(name -> columns.add(new Awaited("keep_when", new SourceField(name))));
            requireNonNullElse(input.include(), List.<String>of()).stream()
                    .filter(name -> !input.fields().containsKey(name))
                    .forEach(name -> fields.add(new Awaited("include", new SourceField(name))));
        }
    }

    public void see(Event event, RecordParts record) {
        events++;
        if (!fields.isEmpty()) {
            takeSeen(fields, field -> isIn(event, record, field));
            if (events <= EVENTS_SEARCHED) {
                remember(event.row(), "");
                remember(event.envelope(), "");
            }
        }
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

    private void takeSeen(List<Awaited> awaited, Predicate<SourceField> hasCome) {
        awaited.removeIf(each -> hasCome.test(each.field())
                && seen.add(new NameUse(each.setting(), each.field().name(), true, null)));
    }

    private void remember(Fields object, String prefix) {
        for (int i = 0; i < object.size(); i++) {
            if (prefix.isEmpty() && object.value(i) instanceof Fields inner) {
                remember(inner, object.name(i) + ".");
            } else {
                remember(fieldsSeen, prefix + object.name(i));
            }
        }
    }

    private void remember(Set<String> names, String name) {
        if (events <= EVENTS_SEARCHED && names.size() < MOST_NAMES && name.length() <= LONGEST_NAME) {
            names.add(name);
        }
    }

    private static NameUse unseen(Awaited awaited, Set<String> names) {
        String name = awaited.field().name();
        return new NameUse(awaited.setting(), name, false, names.isEmpty() ? null : Spelling.nearest(name, names));
    }
}
