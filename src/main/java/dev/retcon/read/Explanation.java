package dev.retcon.read;

import dev.retcon.config.Table;
import dev.retcon.engine.StandingOrders;
import dev.retcon.engine.Visit;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Edit;
import dev.retcon.engine.model.Erasure;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Patch;
import dev.retcon.engine.model.Rejection;
import dev.retcon.engine.model.TimeType;
import dev.retcon.engine.model.Value;
import dev.retcon.engine.model.Version;
import dev.retcon.engine.rules.Sources;
import dev.retcon.engine.text.JsonText;
import dev.retcon.engine.text.Names;
import dev.retcon.engine.timeline.ends.CloseRecord;
import dev.retcon.output.Cells;
import dev.retcon.output.TimeText;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Why one key's rows are as they are. It is given all that was found of the key, and never lists an erased value. */
public final class Explanation {
    public static final String OUTCOME = "outcome";

    private final Table table;
    private final Key key;
    private final boolean ofTopics;
    private final InstantSource clock;
    private final List<FoundChange> found = new ArrayList<>();
    private final StandingOrders orders;
    private final List<CloseRecord> closings = new ArrayList<>();
    private final Map<LogPlace, FoundChange> ends = new HashMap<>();
    private final List<Refused> refused = new ArrayList<>();
    private final Set<String> notes = new LinkedHashSet<>();
    private Predicate<Change> mayBeErased = change -> false;

    private record Refused(Rejection rejection, @Nullable String file) {}

    /** @param ofTopics whether arrivals and offsets are real, and not made up for a preview */
    Explanation(Table table, Key key, StandingOrders orders, boolean ofTopics, InstantSource clock) {
        this.orders = orders;
        this.key = key;
        this.table = table;
        this.clock = clock;
        this.ofTopics = ofTopics;
    }

    /** Changes must be added in the order of their arrival. */
    void add(FoundChange change) {
        found.add(change);
    }

    /** @param end the closing's, as it was found */
    void add(CloseRecord closing, FoundChange end) {
        closings.add(closing);
        ends.put(closing.place(), end);
    }

    void add(Rejection rejection, @Nullable String file) {
        refused.add(new Refused(rejection, file));
    }

    /** Adds an erase that no record of the key itself has brought, as that of a key which it was merged into. */
    void erase(Erasure erasure) {
        if (!erasure.equals(replay().erasure())) {
            add(new FoundChange(erasure.change(LogPlace.UNSTAMPED), null, null, false));
        }
    }

    void note(String note) {
        notes.add(note);
    }

    /** For changes that an erase may cover which is no longer to be seen. */
    void withhold(Predicate<Change> doubtful) {
        mayBeErased = doubtful;
    }

    /**
     * Each change in order of time, and then each rejection.
     *
     * @param columns the only ones whose values are listed; empty for all
     */
    public Listing changes(List<String> columns) {
        Replay replay = replay();
        List<Map.Entry<Change, Cells>> lines = new ArrayList<>();
        long newest = Long.MIN_VALUE;
        for (FoundChange one : found) {
            Change change = Objects.requireNonNullElse(replay.placed(one.change()), one.change());
            lines.add(Map.entry(change, line(one, replay, change.position().time() < newest, columns)));
            if (replay.placed(change) != null) {
                newest = Math.max(newest, change.position().time());
            }
        }
        replay.steps().values().stream()
                .flatMap(List::stream)
                .filter(change -> change.kind() == Change.Kind.END)
                .forEach(end -> {
                    FoundChange close =
                            Objects.requireNonNull(ends.get(end.position().place()));
                    lines.add(Map.entry(
                            end,
                            line(new FoundChange(end, close.file(), null, close.unread()), replay, false, columns)));
                });
        Stream<Cells> changes = lines.stream()
                .sorted(Map.Entry.comparingByKey(Comparator.comparing(Change::position)))
                .map(Map.Entry::getValue);
        boolean erased = replay.erasure() != null
                || found.stream().map(FoundChange::change).anyMatch(mayBeErased);
        return listing(
                Stream.of(List.of("time"), placeColumns(), List.of("change", OUTCOME, "fields")),
                Stream.concat(changes, refused.stream().map(one -> line(one, erased))));
    }

    /** Each version, with the record that gave it its value of a column. */
    public Listing origins(String name) {
        Replay replay = replay();
        String column = ColumnChoice.spelling(name, columns());
        ValueOrigins origins = new ValueOrigins(replay, column);
        Map<Replay.ChangeId, FoundChange> byChange = new HashMap<>();
        found.forEach(one -> byChange.put(Replay.ChangeId.of(one.change()), one));
        List<Cells> lines = new ArrayList<>();
        for (Version version : replay.versions().values()) {
            Map<String, Literal> line = new HashMap<>();
            Value value = version.row().get(column);
            line.put("valid_from", time(version.from()));
            line.put("valid_to", version.to() == null ? Cells.NULL : time(version.to()));
            line.put("value", value == null ? Cells.NULL : Literal.ofJson(value.toString()));
            origins.of(version)
                    .map(giver -> byChange.get(Replay.ChangeId.of(giver)))
                    .ifPresent(giver -> {
                        line.put("time", time(giver.change().position().time()));
                        putPlace(line, giver.change().position().place(), giver.file());
                    });
            lines.add(new Cells(line));
        }
        return listing(Stream.of(List.of("valid_from", "valid_to", "value", "time"), placeColumns()), lines.stream());
    }

    /** The columns that the table declares, or else those that the key has had a value for. */
    public Set<String> columns() {
        Set<String> columns = new LinkedHashSet<>(table.columns().keySet());
        replay().steps().values().stream()
                .flatMap(List::stream)
                .filter(change -> change.kind() != Change.Kind.MERGE)
                .map(Change::patch)
                .forEach(patch -> {
                    for (int i = 0; i < patch.size(); i++) {
                        columns.add(patch.name(i));
                    }
                });
        table.key().forEach(columns::remove);
        return columns;
    }

    private Replay replay() {
        orders.add(table.name(), closings);
        closings.clear();
        List<Change> counting = found.stream()
                .map(FoundChange::change)
                .filter(mayBeErased.negate())
                .toList();
        return new Replay(table.rules(), Visit.of(table.name(), key, counting), orders, clock);
    }

    private Cells line(FoundChange one, Replay replay, boolean late, List<String> columns) {
        Change change = one.change();
        Change placed = replay.placed(change);
        Long due = replay.due(change);
        boolean doubtful = placed == null && mayBeErased.test(change);
        boolean hidden =
                doubtful || (one.undoneBy() == null ? placed == null && due == null : replay.wouldBeErased(change));
        List<String> words = new ArrayList<>();
        if (one.unread()) {
            words.add("not read yet");
        }
        if (due != null) {
            words.add("waits until " + Instant.ofEpochMilli(due));
        } else if (change.kind() == Change.Kind.ERASE) {
            words.add("erased the key up to this time");
        } else if (one.undoneBy() != null) {
            words.add("undone by the order " + one.undoneBy());
        } else if (placed == null) {
            words.add(doubtful ? "not shown, as it may have been erased" : "erased");
        } else {
            words.addAll(new Effect(replay, table.rules().sources(), placed).words());
            if (placed.movedFrom() != null) {
                words.add("was moved to " + time(placed.position().time()).text());
            }
            if (late) {
                words.add("came late");
            }
        }
        Map<String, Literal> line = new HashMap<>();
        line.put("time", time(change.position().time()));
        putPlace(line, change.position().place(), one.file());
        line.put(
                "change",
                Literal.ofText((change.kind() == Change.Kind.COLUMNS ? Change.Kind.FULL : change.kind())
                        .name()
                        .toLowerCase(Locale.ROOT)));
        line.put(OUTCOME, Literal.ofText(String.join("; ", words)));
        if (!hidden && change.patch().size() > 0 && change.kind() != Change.Kind.MERGE) {
            Predicate<String> wanted =
                    column -> columns.isEmpty() || columns.stream().anyMatch(name -> Names.alike(column, name));
            line.put("fields", Literal.ofJson(json(change.patch(), wanted)));
        }
        return new Cells(line);
    }

    /** A rejection's message quotes the record, and nothing tells whether an erase covers that. */
    private Cells line(Refused one, boolean erased) {
        Rejection rejection = one.rejection();
        Map<String, Literal> line = new HashMap<>();
        putPlace(line, rejection.place(), one.file());
        String why = erased ? "" : ": " + rejection.message();
        line.put(OUTCOME, Literal.ofText("rejected as " + rejection.reason().label() + why));
        return new Cells(line);
    }

    private List<String> placeColumns() {
        List<String> columns = new ArrayList<>(ofTopics ? List.of("arrived", "file", "record") : List.of("file"));
        if (table.rules().sources().anyNamed()) {
            columns.add("source");
        }
        return columns;
    }

    private void putPlace(Map<String, Literal> line, LogPlace place, @Nullable String file) {
        if (place.arrival() >= 0) {
            line.put("arrived", TimeText.of(TimeType.TIMESTAMP, place.arrival() * 1000));
        }
        if (file != null) {
            line.put("file", Literal.ofText(file));
        }
        if (!place.topic().isEmpty()) {
            line.put("record", Literal.ofText(place.topic() + "/" + place.partition() + "/" + place.offset()));
        }
        String source = table.rules().sources().nameOf(place.input());
        if (!source.equals(Sources.UNNAMED)) {
            line.put("source", Literal.ofText(source));
        }
    }

    private Listing listing(Stream<List<String>> parts, Stream<Cells> lines) {
        List<String> columns = parts.flatMap(List::stream).toList();
        List<Cells> rows = lines.map(line -> {
                    Map<String, Literal> row = new LinkedHashMap<>();
                    columns.forEach(column -> row.put(column, line.get(column)));
                    return new Cells(row);
                })
                .toList();
        return new Listing(View.EXPLANATION, table, columns, rows, List.of(), List.copyOf(notes));
    }

    private Literal time(long time) {
        return TimeText.of(table.timeType(), time);
    }

    /** As a JSON Merge Patch, with the diff of a long text in the place of its value. */
    private static String json(Patch patch, Predicate<String> wanted) {
        StringJoiner members = new StringJoiner(",", "{", "}");
        for (int i = 0; i < patch.size(); i++) {
            Edit edit = patch.value(i);
            if (wanted.test(patch.name(i)) && !(edit instanceof Edit.Keep)) {
                members.add(JsonText.quote(patch.name(i)) + ":" + json(edit));
            }
        }
        return members.toString();
    }

    private static String json(Edit edit) {
        if (edit instanceof Patch members) {
            return json(members, name -> true);
        }
        if (edit instanceof Edit.TextDiff diff) {
            return "{\"diff\":" + JsonText.quote(diff.diff()) + "}";
        }
        return edit instanceof Literal ? edit.toString() : "null";
    }
}
