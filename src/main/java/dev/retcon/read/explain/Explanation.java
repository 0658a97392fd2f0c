package dev.retcon.read.explain;

import dev.retcon.config.Table;
import dev.retcon.engine.StandingOrders;
import dev.retcon.engine.Visit;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Erasure;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Rejection;
import dev.retcon.engine.model.Value;
import dev.retcon.engine.model.Version;
import dev.retcon.engine.text.Names;
import dev.retcon.engine.timeline.MemoryPageStore;
import dev.retcon.engine.timeline.PageStore;
import dev.retcon.engine.timeline.ends.CloseRecord;
import dev.retcon.engine.timeline.prune.Horizon;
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
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Why one key's rows are as they are. It is given all that was found of the key, and never lists an erased value. */
public final class Explanation {
    public static final String OUTCOME = "outcome";

    private final Table table;
    private final Key key;
    private final PlaceColumns places;
    private final InstantSource clock;
    private final List<FoundChange> found = new ArrayList<>();
    private final StandingOrders orders;
    private final List<CloseRecord> closings = new ArrayList<>();
    private final Map<LogPlace, FoundChange> ends = new HashMap<>();
    private final List<Refused> refused = new ArrayList<>();
    private final Set<String> notes = new LinkedHashSet<>();
    private final @Nullable Supplier<PageStore> stored;
    private final List<Change> unlistedErases = new ArrayList<>();
    private Predicate<Change> mayBeErased = change -> false;
    private Set<LogPlace> erasedPlaces = Set.of();

    private record Refused(Rejection rejection, @Nullable String file) {}

    /**
     * For a key of which all changes are to be added.
     *
     * @param ofTopics whether arrivals and offsets are real, and not made up for a preview
     */
    public Explanation(Table table, Key key, StandingOrders orders, boolean ofTopics, InstantSource clock) {
        this(table, key, orders, ofTopics, clock, null);
    }

    /** For a key that goes on from a state. Its stored changes are added too, but only to be listed. */
    Explanation(Table table, Key key, StandingOrders orders, InstantSource clock, Supplier<PageStore> stored) {
        this(table, key, orders, true, clock, stored);
    }

    private Explanation(
            Table table,
            Key key,
            StandingOrders orders,
            boolean ofTopics,
            InstantSource clock,
            @Nullable Supplier<PageStore> stored) {
        this.stored = stored;
        this.orders = orders;
        this.key = key;
        this.table = table;
        this.clock = clock;
        places = new PlaceColumns(table.rules().sources(), ofTopics);
    }

    /** Changes must be added in the order of their arrival. */
    public void add(FoundChange change) {
        if (change.change().kind() == Change.Kind.END) {
            ends.put(change.place(), change);
        } else {
            found.add(change);
        }
    }

    /** @param end the closing's, as it was found */
    public void add(CloseRecord closing, FoundChange end) {
        closings.add(closing);
        ends.put(closing.place(), end);
    }

    public void add(Rejection rejection, @Nullable String file) {
        refused.add(new Refused(rejection, file));
    }

    /** Adds an erase that no record of the key itself has brought, as that of a key which it was merged into. */
    public void erase(Change erase) {
        unlistedErases.add(erase);
    }

    public void note(String note) {
        notes.add(note);
    }

    /** For changes that an erase may cover which is no longer to be seen. */
    public void withhold(Predicate<Change> doubtful) {
        mayBeErased = doubtful;
    }

    /** For records that are erased, though the present job file may give them another key or time. */
    void withhold(Set<LogPlace> erased) {
        erasedPlaces = erased;
    }

    /**
     * Each change in order of time, and then each rejection.
     *
     * @param columns the only ones whose values are listed; empty for all
     */
    public Account changes(List<String> columns) {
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
                            ends.getOrDefault(end.position().place(), new FoundChange(end, null, null, false));
                    lines.add(Map.entry(
                            end,
                            line(new FoundChange(end, close.file(), null, close.unread()), replay, false, columns)));
                });
        unlistedErase(replay)
                .ifPresent(erase -> lines.add(
                        Map.entry(erase, line(new FoundChange(erase, null, null, false), replay, false, columns))));
        Stream<Cells> changes = lines.stream()
                .sorted(Map.Entry.comparingByKey(Comparator.comparing(Change::position)))
                .map(Map.Entry::getValue);
        boolean erased = replay.erasure() != null
                || found.stream().map(FoundChange::change).anyMatch(mayBeErased);
        return listing(
                replay,
                Stream.of(List.of("time"), places.names(), List.of("change", OUTCOME, "fields")),
                Stream.concat(
                        changes,
                        refused.stream()
                                .map(one -> line(
                                        one,
                                        erased
                                                || erasedPlaces.contains(
                                                        one.rejection().place())))));
    }

    /** Each version, with the record that gave it its value of a column. */
    public Account origins(String name) {
        Replay replay = replay();
        String column = Names.spelling(name, columns());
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
                        places.put(line, giver.change().position().place(), giver.file());
                    });
            lines.add(new Cells(line));
        }
        return listing(
                replay, Stream.of(List.of("valid_from", "valid_to", "value", "time"), places.names()), lines.stream());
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
        Stream<Change> counting = found.stream()
                .filter(one -> stored == null || one.unread() || one.change().kind() == Change.Kind.ERASE)
                .map(FoundChange::change)
                .filter(change -> !isWithheld(change));
        return new Replay(
                table.rules(),
                stored == null ? new MemoryPageStore() : stored.get(),
                Visit.of(
                        table.name(),
                        key,
                        Stream.concat(counting, unlistedErases.stream()).toList()),
                orders,
                clock);
    }

    private boolean isWithheld(Change change) {
        return mayBeErased.test(change)
                || (change.kind() != Change.Kind.ERASE
                        && erasedPlaces.contains(change.position().place()));
    }

    /** The key's erasure, if it reaches further than the erases that are listed. */
    private Optional<Change> unlistedErase(Replay replay) {
        Erasure listed = found.stream()
                .map(FoundChange::change)
                .filter(change -> change.kind() == Change.Kind.ERASE)
                .map(Erasure::of)
                .reduce(Erasure.NONE, Erasure::and);
        return Optional.ofNullable(replay.erasure())
                .filter(whole -> whole.moment().isAfter(listed.moment()) && !listed.timeless())
                .map(whole -> whole.change(LogPlace.UNSTAMPED));
    }

    private Cells line(FoundChange one, Replay replay, boolean late, List<String> columns) {
        Change change = one.change();
        Change placed = replay.placed(change);
        Long due = replay.due(change);
        boolean doubtful = placed == null && mayBeErased.test(change);
        boolean hidden =
                doubtful || (one.undoneBy() == null ? placed == null && due == null : wouldBeErased(change, replay));
        boolean compacted = replay.horizon().compacts(change);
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
        } else if (compacted && (placed != null || !wouldBeErased(change, replay))) {
            words.add(placed == null ? "compacted away" : "compacted");
        } else if (placed == null) {
            words.add(doubtful ? "not shown, as it may have been erased" : "erased");
        } else if (placed.position().time() <= replay.horizon().time()) {
            words.add("came after the prune, and lies before the horizon");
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
        places.put(line, change.position().place(), one.file());
        line.put(
                "change",
                Literal.ofText((change.kind() == Change.Kind.COLUMNS ? Change.Kind.FULL : change.kind())
                        .name()
                        .toLowerCase(Locale.ROOT)));
        line.put(OUTCOME, Literal.ofText(String.join("; ", words)));
        if (!hidden && change.patch().size() > 0 && change.kind() != Change.Kind.MERGE) {
            Predicate<String> wanted =
                    column -> columns.isEmpty() || columns.stream().anyMatch(name -> Names.alike(column, name));
            line.put(
                    "fields", Literal.ofJson(PatchText.json(placed == null ? change.patch() : placed.patch(), wanted)));
        }
        return new Cells(line);
    }

    /** A state does not say when an erase arrived, so there it may have taken any change that was undone. */
    private boolean wouldBeErased(Change change, Replay replay) {
        return erasedPlaces.contains(change.position().place())
                || (stored == null ? replay.wouldBeErased(change) : replay.erasure() != null);
    }

    /** A rejection's message quotes the record, and nothing tells whether an erase covers that. */
    private Cells line(Refused one, boolean erased) {
        Rejection rejection = one.rejection();
        Map<String, Literal> line = new HashMap<>();
        places.put(line, rejection.place(), one.file());
        String why = erased ? "" : ": " + rejection.message();
        line.put(OUTCOME, Literal.ofText("rejected as " + rejection.reason().label() + why));
        return new Cells(line);
    }

    private Account listing(Replay replay, Stream<List<String>> parts, Stream<Cells> lines) {
        List<String> columns = parts.flatMap(List::stream).toList();
        List<Cells> rows = lines.map(line -> {
                    Map<String, Literal> row = new LinkedHashMap<>();
                    columns.forEach(column -> row.put(column, line.get(column)));
                    return new Cells(row);
                })
                .toList();
        List<String> all = new ArrayList<>(notes);
        if (!replay.horizon().equals(Horizon.NONE)) {
            all.add("The table is pruned, with its horizon at "
                    + time(replay.horizon().time()).text()
                    + ". Of the changes up to then, the state keeps only the fields that still count.");
        }
        return new Account(columns, rows, all);
    }

    private Literal time(long time) {
        return TimeText.of(table.timeType(), time);
    }
}
