package dev.retcon.simulation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.retcon.reference.Logged;
import dev.retcon.reference.Model;
import dev.retcon.reference.Settings;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** The {@link Model} of one table, with what the manual says of edits, rebuilds, rejections and expired input. */
final class ExpectedTable {
    /** A field of some events. Its text fits no declared column of this name, so a new column can reject a record. */
    static final String RANK = "rank";

    final String name;

    private final SentLog log;

    /** The records that the table has read, and the settings that each was read with. Empty for one that gave nothing. */
    private final Map<SentLog.Entry, Optional<Settings>> read = new IdentityHashMap<>();

    private final Set<String> rejected = new TreeSet<>();

    /** The places of rejected records that may be of an inherited erase. The model cannot read those, so it accepts either. */
    private final Set<String> mayBeOmitted = new TreeSet<>();

    /** Rejected records that an inherited erase takes. They stay out when a rebuild could read them. */
    private final Set<Logged> omitted = new HashSet<>();

    /** The topics of its inputs when the job last ran. */
    private final Set<String> ranWith = new HashSet<>();

    private boolean inherits;
    private boolean hasRun;
    private Settings settings;
    private Model model;
    private long now;
    private int releases;
    private boolean edited;
    private boolean validToWasEdited;

    ExpectedTable(String name, Settings settings, SentLog log) {
        this.name = name;
        this.settings = settings;
        this.log = log;
        model = new Model(settings);
    }

    static boolean hasRankAsText(String json) {
        return json.contains('"' + RANK + "\":\"");
    }

    Settings settings() {
        return settings;
    }

    Model model() {
        return model;
    }

    /** The places of the records that must be in the rejected topic, once each. */
    List<String> rejected() {
        return rejected.stream().filter(place -> !mayOmit(place)).toList();
    }

    boolean mayOmit(String place) {
        return mayBeOmitted.contains(place);
    }

    /** Takes over an earlier table's erases, also those of records that it has not read. Those that it reads itself come then. */
    void inherit(ExpectedTable earlier) {
        Model unread = new Model(earlier.settings);
        log.entries().stream()
                .filter(entry -> !earlier.read.isEmpty()
                        && !earlier.hasRead(entry)
                        && !earlier.rejects(entry)
                        && !log.hasExpired(entry.logged()))
                .forEach(entry -> unread.add(entry.logged()));
        model.addErasesOf(unread, erase -> !reads(erase));
        model.addErasesOf(earlier.model, erase -> !reads(erase) || log.hasExpired(erase));

        inherits = true;
    }

    /** Whether the job has ever run with it. */
    boolean hasRun() {
        return hasRun;
    }

    /** Whether an edit has given it an input that the job has yet to start with. */
    boolean hasUnstartedInput() {
        return hasRun && !ranWith.containsAll(settings.topics());
    }

    boolean wasEdited() {
        return edited;
    }

    boolean reads(Logged record) {
        return settings.topics().contains(record.topic());
    }

    boolean hasRead(SentLog.Entry entry) {
        return read.containsKey(entry);
    }

    void setClock(long millis) {
        now = millis;
        releases += model.setClock(now) ? 1 : 0;
    }

    /** How often changes that were waiting have come due. */
    int releases() {
        return releases;
    }

    boolean validToWasEdited() {
        return validToWasEdited;
    }

    /** What has been read stays as it was read. */
    void edit(Settings next) {
        edited = true;
        validToWasEdited |= next.lastSeen() != settings.lastSeen();
        settings = next;
        model.edit(next);
    }

    /** Reads the records that are new to the table and have not expired. */
    void catchUp() {
        for (SentLog.Entry entry : log.entries()) {
            if (!hasRead(entry) && reads(entry.logged()) && !log.hasExpired(entry.logged())) {
                read(entry, true);
            }
        }
        model.meetCommands();
        inherits = false;
        hasRun = true;
        ranWith.addAll(settings.topics());
    }

    /**
     * Reads all records again. One that has expired keeps what it gave, less the columns that have been removed. Every
     * erase stays at least as it was.
     */
    void rebuild() {
        Model old = model;
        model = old.afresh();
        model.setClock(now);
        for (SentLog.Entry entry : log.entries()) {
            if (log.hasExpired(entry.logged())) {
                if (old.hasMovingEnds() && old.survivors().hasErasedMovable(entry.logged())) {
                    continue; // Read again, it might move past the erase. But the job has nothing left of it.
                }
                read.getOrDefault(entry, Optional.empty()).ifPresent(then -> add(entry, withoutRemovedColumns(then)));
            } else if (reads(entry.logged()) && !omitted.contains(entry.logged())) {
                read(entry, log.undosOf(name, entry.logged()).allMatch(undo -> undo.key() != null));
            }
        }
        model.addErasesOf(old, any -> true);
        model.loosenKeysOf(log::hasExpired, edited);
        model.meetCommands();
        model.excuseNotesKeptBy(old);
    }

    private void read(SentLog.Entry entry, boolean reportsRejection) {
        Logged record = entry.logged();
        if (inherits) {
            mayBeOmitted.add(placeOf(record));
        }
        if (rejects(entry)) {
            read.put(entry, Optional.empty());
            if (inherits
                    && !entry.sent().bad()
                    && model.survivors().commandsTake(record, Edits.withRankToggled(settings))) {
                omitted.add(record);
            }
            if (reportsRejection) {
                rejected.add(placeOf(record));
            }
        } else {
            add(entry, settings);
        }
    }

    private boolean rejects(SentLog.Entry entry) {
        return entry.sent().bad()
                || (settings.table().path("columns").has(RANK)
                        && hasRankAsText(entry.logged().json()));
    }

    private static String placeOf(Logged record) {
        return record.topic() + "/" + record.partition() + "/" + record.offset();
    }

    private void add(SentLog.Entry entry, Settings readWith) {
        read.put(entry, Optional.of(readWith));
        model.add(entry.logged(), readWith);
        log.undosOf(name, entry.logged())
                .forEach(undo -> model.undo(entry.logged()::equals, undo.key(), undo.horizonOf(name)));
    }

    private Settings withoutRemovedColumns(Settings then) {
        ObjectNode table = then.table().deepCopy();
        if (table.get("columns") instanceof ObjectNode columns) {
            columns.retain(settings.table()
                    .path("columns")
                    .propertyStream()
                    .map(Map.Entry::getKey)
                    .toList());
        }
        return new Settings(table);
    }
}
