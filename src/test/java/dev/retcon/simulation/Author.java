package dev.retcon.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.retcon.mend.erase.EraseRequest.Kind;
import dev.retcon.reference.Event;
import dev.retcon.reference.Events;
import dev.retcon.reference.Json;
import dev.retcon.reference.RandomSettings;
import dev.retcon.reference.Settings;
import dev.retcon.simulation.Operation.AtOnce;
import dev.retcon.simulation.Operation.EraseKey;
import dev.retcon.simulation.Operation.Expire;
import dev.retcon.simulation.Operation.PutBack;
import dev.retcon.simulation.Operation.RebuildTable;
import dev.retcon.simulation.Operation.Restore;
import dev.retcon.simulation.Operation.Send;
import dev.retcon.simulation.Operation.Sent;
import dev.retcon.simulation.Operation.Wait;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Draws operations that fit a simulation as it stands. */
public final class Author {
    private static final List<String> TABLES = List.of(Simulation.FIRST_TABLE, "u", "v");

    private final Simulation simulation;
    private final Random random;
    private final Events.Shape shape;
    private final List<Event> drawn = new ArrayList<>();

    /** The numbers of the records that a new column would reject. */
    private final List<Integer> fragile = new ArrayList<>();

    /** A horizon loosens some checks, so only some scripts get one. */
    private final boolean prunes;

    private int horizon;
    private @Nullable Forget lastForget;
    private int sent;

    public Author(Simulation simulation, Random random) {
        this.simulation = simulation;
        shape = new Events.Shape(2 + random.nextInt(5), 12, 0.1, 0.02);
        prunes = random.nextBoolean();
        this.random = random;
    }

    Operation next() {
        return switch (random.nextInt(40)) {
            case 0, 1, 2, 3 -> undo();
            case 4 -> erase();
            case 5, 6 -> edit(settings -> Edits.any(settings, random));
            case 7 -> new RebuildTable(anyTable());
            case 8 -> random.nextBoolean() ? addTable() : new PutBack(oneOf(TABLES));
            case 9, 10 -> expire();
            case 11 -> new AtOnce(List.of(random.nextBoolean() ? undo() : send(), restore(), next()));
            case 12, 13 -> new AtOnce(List.of(next(), next()));
            case 14, 21 -> settingsOf(anyTable()).table().has("columns") ? edit(Edits::withRankToggled) : send();
            case 15, 16, 17, 18 -> settingsOf(anyTable()).waits() ? pause(5) : send();
            case 19 -> interruptedEdit();
            case 20 -> random.nextBoolean() ? new RepairAll() : send();
            case 24, 25 -> prunes ? prune() : forget();
            case 27 -> prunes ? forget() : send();
            case 26 -> new AtOnce(List.of(send(), forget(), prunes && random.nextBoolean() ? prune() : send()));
            default -> send();
        };
    }

    /** These events as they are, with the next numbers. */
    public Operation send(List<Event> events) {
        return new Send(
                events.stream().map(event -> new Sent(sent++, event, false)).toList());
    }

    Operation send() {
        return send(1 + random.nextInt(random.nextInt(8) == 0 ? 8 : 2));
    }

    /** Some records are repeats, some are bad, and some go to a topic that only an edit makes the table read. */
    Operation send(int count) {
        Settings settings = Edits.withoutOpenEnd(Edits.withSpareInput(settingsOf(anyTable())));
        List<Sent> records = new ArrayList<>();
        while (records.size() < count) {
            Event event = !drawn.isEmpty() && random.nextInt(12) == 0
                    ? oneOf(drawn)
                    : new Events(settings, shape).next(random);
            drawn.add(event);
            JsonNode input = settings.inputOf(event.topic());
            int roll = Edits.isOrdinary(input) ? random.nextInt(25) : -1;
            if (roll == 0) {
                records.add(new Sent(sent++, event.spoiled(random), true));
            } else {
                // An erase also takes a rejected record that is dated ahead or would have moved, which the model does
                // not know.
                Event sending = roll >= 15 && !input.has("include") && !settings.waits() && !settings.anySequenceWins()
                        ? ranked(event)
                        : event;
                if (ExpectedTable.hasRankAsText(sending.json())) {
                    fragile.add(sent);
                }
                records.add(new Sent(sent++, sending, false));
            }
        }
        return new Send(records);
    }

    /** A wide undo visits most keys anyway, which would hide a key that it has missed. So some are of just one record. */
    public Operation undo() {
        boolean aimed = !fragile.isEmpty() && random.nextInt(3) == 0;
        int first = aimed ? oneOf(fragile) : random.nextInt(sent + 1);
        int last = aimed ? first : first + random.nextInt(random.nextBoolean() ? 4 : sent + 1);
        TakeBack.By by = oneOf(List.of(TakeBack.By.values()));
        String table = anyTable();
        return switch (random.nextInt(6)) {
            case 0 -> new TakeBack(by, first, last, table, null);
            case 1, 2 -> new TakeBack(by, first, last, table, anyKey(table).orElse(null));
            default -> new TakeBack(by, first, last, null, null);
        };
    }

    public Operation erase() {
        String table = anyTable();
        return anyKey(table)
                .<Operation>map(key -> new EraseKey(table, key, random.nextInt(8)))
                .orElseGet(this::undo);
    }

    /** Half of them unblock the key that was last erased in this way. */
    private Operation forget() {
        String table = anyTable();
        Forget last = lastForget;
        if (last != null && random.nextBoolean()) {
            return new Forget(last.table(), last.key(), Kind.UNBLOCK);
        }
        lastForget = anyKey(table)
                .map(key -> new Forget(table, key, random.nextBoolean() ? Kind.ALL : Kind.BLOCK))
                .orElse(null);
        return lastForget == null ? send() : lastForget;
    }

    public Operation edit(UnaryOperator<Settings> change) {
        String table = anyTable();
        return new EditTable(table, change.apply(settingsOf(table)));
    }

    /** An edit that is restored in mid-sweep, where it may meet a further edit, the way back, a repair or anything else. */
    private Operation interruptedEdit() {
        String table = anyTable();
        Settings first = settingsOf(table);
        Settings second = RandomSettings.withOtherRules(first, random);
        Operation meanwhile =
                switch (random.nextInt(6)) {
                    case 0 -> new EditTable(table, first);
                    case 1, 2 -> new EditTable(table, RandomSettings.withOtherRules(second, random));
                    case 3 -> new RepairAll();
                    case 4 -> erase();
                    default -> next();
                };
        return new AtOnce(List.of(new EditTable(table, second), restore(), meanwhile, restore(), send()));
    }

    public Operation prune() {
        horizon += random.nextInt(5);
        return new PruneTable(anyTable(), Math.min(horizon, shape.times()));
    }

    Operation expire() {
        return new Expire(random.nextInt(sent + 1));
    }

    private Operation addTable() {
        String model = anyTable();
        Settings settings = random.nextBoolean() ? settingsOf(model) : Edits.any(settingsOf(model), random);
        return new AddTable(oneOf(TABLES), settings, random.nextBoolean() ? model : null);
    }

    private Operation restore() {
        return new Restore(1 + random.nextInt(3), random.nextInt(3));
    }

    /** The events' times are a tick apart, and the job is now and then far behind. */
    public Operation pause(int mostTicks) {
        long tick = settingsOf(anyTable()).table().path("time_type").asText().equals("date") ? 86_400_000 : 1_000;
        return new Wait(5 + random.nextLong(mostTicks * tick), random.nextInt(8) == 0 ? 5 * tick : 0);
    }

    /** Gives an event that sets fields one more, which a table with that column rejects if it is text. */
    private Event ranked(Event event) {
        if (Json.parse(event.json()) instanceof ObjectNode fields && !fields.has("op")) {
            fields.set(ExpectedTable.RANK, Json.parse(random.nextBoolean() ? "1" : "\"high\""));
            return new Event(event.topic(), event.partition(), Json.write(fields));
        }
        return event;
    }

    private Settings settingsOf(String table) {
        return simulation.tables.get(table).settings();
    }

    private String anyTable() {
        return oneOf(List.copyOf(simulation.listed));
    }

    private Optional<String> anyKey(String table) {
        List<String> keys = simulation.keysOf(table);
        return keys.isEmpty() ? Optional.empty() : Optional.of(oneOf(keys));
    }

    private <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
