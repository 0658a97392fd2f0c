package dev.retcon.mend.erase;

import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Refusal;
import dev.retcon.engine.orders.Erase;
import dev.retcon.engine.orders.Inheritance;
import dev.retcon.engine.orders.Order;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.input.InputTopics;
import dev.retcon.job.progress.JobProgress;
import dev.retcon.job.settings.Mappings;
import dev.retcon.job.settings.Mappings.Mapping;
import dev.retcon.kafka.client.TopicHistory;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.kafka.inputs.BrokerInputs;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Works out the orders by which erases hold in the tables and inputs that have not read anything yet.
 *
 * <p>Each such input gets an {@link Inheritance} with the places of the erased elements. A new table that takes the same keys
 * from a topic also gets the erases as orders of its own, so that its blocks can be seen and lifted. Nothing is given that the
 * orders have already, so a start that has crashed or was refused can be repeated.
 */
public final class Heirs {
    private final Job job;
    private final Map<String, Mappings> mappings;
    private final OrderHistory orders;
    private final InputTopics topics;
    private final Predicate<Table> hasOutput;
    private final BiPredicate<String, List<OrderHistory.Entry>> hasSettled;

    /**
     * @param mappings by table, also of those that have left the job file
     * @param hasOutput tells a table that is new from one that a new commits topic has forgotten
     * @param hasSettled tells of a table of numbers and some of its erases whether the job has found out how far they reach
     */
    public Heirs(
            Job job,
            Map<String, Mappings> mappings,
            OrderHistory orders,
            InputTopics topics,
            Predicate<Table> hasOutput,
            BiPredicate<String, List<OrderHistory.Entry>> hasSettled) {
        this.job = job;
        this.mappings = new TreeMap<>(mappings);
        this.orders = orders;
        this.topics = topics;
        this.hasOutput = hasOutput;
        this.hasSettled = hasSettled;
    }

    /** On the job's broker. */
    public static Heirs of(Job job, Commits commits, OrderHistory orders) {
        Map<String, Mappings> mappings = Mappings.byTable(job, commits, orders);
        InputTopics topics = new BrokerInputs(job);
        return new Heirs(
                job,
                mappings,
                orders,
                topics,
                table -> table.outputs().stream()
                        .anyMatch(output -> TopicHistory.hasHadRecords(job.kafka(), output.topic())),
                new EraseProgress(new JobProgress(commits), mappings, topics)::hasSettled);
    }

    /** Refuses a new input that an erase may concern which can no longer be followed to its records. */
    public void requireSure() {
        job.tables().forEach(table -> newInputs(table).forEach(this::requireSure));
    }

    /**
     * For a start. It reads each topic that has a new input and erased keys.
     *
     * @param at the present, in epoch milliseconds
     */
    public List<Order> orders(long at) {
        return job.tables().stream()
                .flatMap(table -> orders(table, at, true).stream())
                .toList();
    }

    /** For a rebuild, which also reads records that the job has not looked at. */
    public List<Order> ordersForRebuild(List<Table> tables, long at) {
        List<Order> given = new ArrayList<>();
        for (Table table : tables) {
            given.addAll(orders(table, at, false));
            for (Input input : table.inputs()) {
                if (mappingsOf(table.name()).started().contains(input.id())
                        && orders.inheritance(table.name(), input.id()).isPresent()) {
                    given.addAll(search(Legacy.of(table, input, mappings, orders), input.topic()));
                }
            }
        }
        return given;
    }

    /** @param erasesFirst whether the table meets the erases that it inherits ahead of its records, as it does at a start */
    private List<Order> orders(Table table, long at, boolean erasesFirst) {
        String id = Order.newId();
        long upTo = orders.entries().stream()
                .filter(entry -> entry.order() instanceof Erase erase && erase.inheritedFrom() == null)
                .mapToLong(OrderHistory.Entry::offset)
                .max()
                .orElse(-1);
        Bequest bequest = new Bequest(table, orders.erasures(table.name()), at);
        List<Order> given = new ArrayList<>();
        for (Mapping heir : newInputs(table)) {
            requireSure(heir);
            List<MappedInput> ancestors = new ArrayList<>();
            for (String name : ancestorsOf(heir)) {
                TableErasures erasures = Legacy.erasures(name, heir, orders, upTo);
                learn(name, erasures, table, at);
                for (Mapping way : Legacy.ways(mappings, name, heir)) {
                    ancestors.add(new MappedInput(way, erasures, orders));
                    if (isNew(table) && Likeness.sameKeys(way, heir)) {
                        bequest.add(way, heir, erasures);
                    }
                }
            }
            ancestors.removeIf(ancestor -> !ancestor.hasErasures());
            if (!ancestors.isEmpty()) {
                TableErasures own = new TableErasures();
                if (erasesFirst) {
                    Stream.concat(orders.all(Erase.class).stream(), bequest.orders(id).stream())
                            .filter(erase -> erase.table().equals(table.name()))
                            .forEach(own::add);
                }
                given.addAll(inherit(new MappedInput(heir, own, OrderHistory.EMPTY), ancestors, id, at, upTo));
            }
        }
        given.addAll(0, bequest.orders(Order.newId()));
        return given;
    }

    private List<Inheritance> inherit(MappedInput heir, List<MappedInput> ancestors, String id, long at, long upTo) {
        String table = heir.mapping().table().name();
        InputId input = heir.mapping().input().id();
        List<String> from = ancestors.stream()
                .map(ancestor -> ancestor.mapping().table().name())
                .distinct()
                .toList();
        Inheritance order = new Inheritance(id, at, table, input.toString(), from, upTo, List.of());
        List<Inheritance> news = search(new Legacy(heir, ancestors, order, orders), input.topic());
        boolean isKnown = orders.inheritance(table, input)
                .filter(known -> known.upTo() >= upTo && known.from().equals(from))
                .isPresent();
        return news.isEmpty() && !isKnown ? List.of(order) : news;
    }

    private List<Inheritance> search(Legacy legacy, String topic) {
        if (legacy.hasAncestors()) {
            read(topic, legacy::meet);
        }
        return legacy.takeNews();
    }

    /** The job puts on record what records erase, but it may not have read them, or an earlier release has. */
    private void learn(String table, TableErasures erasures, Table heir, long at) {
        if (erasesByRecord(table)) {
            mappingsOf(table).all().stream().filter(Mapping::mayErase).forEach(way -> {
                MappedInput input = new MappedInput(way, erasures, orders);
                // An heir that reads these erases itself lets them wait for their time. Any other would never hear of
                // them.
                boolean readsThem = Mappings.of(heir).all().stream()
                        .anyMatch(own -> own.mayErase()
                                && own.input().topic().equals(way.input().topic()));
                long dueBy = readsThem ? at : Long.MAX_VALUE;
                read(way.input().topic(), record -> input.learn(record, dueBy));
            });
        }
    }

    private void read(String topic, Consumer<InputRecord> visitor) {
        topics.scan(topic, Map.of(), topics.ends(topic), record -> {
            visitor.accept(record);
            return true;
        });
    }

    private List<Mapping> newInputs(Table table) {
        Set<InputId> started = mappingsOf(table.name()).started();
        List<Mapping> heirs = Mappings.of(table).all().stream()
                .filter(heir -> !started.contains(heir.input().id()))
                .filter(heir -> !ancestorsOf(heir).isEmpty())
                .toList();
        return heirs.isEmpty() || (started.isEmpty() && hasOutput.test(table)) ? List.of() : heirs;
    }

    /** The tables that have read the heir's topic, or may have, and that may have erased some of it. */
    private List<String> ancestorsOf(Mapping heir) {
        return mappings.keySet().stream()
                .filter(name -> !(name.equals(heir.table().name()) && isNew(heir.table())))
                .filter(name -> !Legacy.ways(mappings, name, heir).isEmpty()
                        || !lost(name, heir).isEmpty()
                        || mappingsOf(name).topics().isEmpty())
                .filter(name -> erasesByRecord(name)
                        || !Legacy.erasures(name, heir, orders, Long.MAX_VALUE).isEmpty()
                        || orders.all(Inheritance.class).stream()
                                .anyMatch(order -> order.table().equals(name)
                                        && !mappingsOf(name).started().isEmpty()))
                .toList();
    }

    /** A table that starts along with the heir is no earlier than it. */
    private boolean erasesByRecord(String table) {
        return !mappingsOf(table).started().isEmpty() && mappingsOf(table).mayErase();
    }

    private void requireSure(Mapping heir) {
        for (String name : ancestorsOf(heir)) {
            if (mappingsOf(name).topics().isEmpty()) {
                throw refusal(
                        heir,
                        name,
                        "it has never run",
                        "Put " + name + " back into the job file, for the first run of the new input.");
            }
            for (Mappings.Lost lost : lost(name, heir)) {
                if (!isHandedDown(name, heir)) {
                    throw refusal(heir, name, lost.reason(), lost.wayOut());
                }
            }
            if (erasesByRecord(name) && mappingsOf(name).ofEarlierRelease() && mayHaveLostErases(name)) {
                throw refusal(
                        heir,
                        name,
                        "only its state knows what records had erased under an earlier release, and those may have expired",
                        "Run the job once as it was, and then add the new input.");
            }
            if (!getsErasesAsItsOwn(name, heir) && !isHandedDown(name, heir) && hasUnsettledErase(name, heir)) {
                throw refusal(
                        heir,
                        name,
                        "its times are numbers, and the job has yet to find out up to which of them an erase reaches",
                        "Run the job once with " + name + " and without the new input, and then add that.");
            }
        }
    }

    /** Then the heir's own table finds out how far they reach. */
    private boolean getsErasesAsItsOwn(String table, Mapping heir) {
        boolean isOwn = table.equals(heir.table().name());
        return Legacy.ways(mappings, table, heir).stream()
                .allMatch(way -> Likeness.sameKeys(way, heir)
                        && (isOwn || (isNew(heir.table()) && Likeness.sameTimes(way, heir))));
    }

    /** A running input keeps the erases that it has inherited at its start, so it would let late changes of such a key in. */
    private boolean hasUnsettledErase(String table, Mapping heir) {
        TableErasures inherited = Legacy.erasures(table, heir, orders, Long.MAX_VALUE);
        List<OrderHistory.Entry> erases = orders.entries().stream()
                .filter(entry -> entry.order() instanceof Erase erase
                        && erase.table().equals(table)
                        && !erase.noted()
                        && erase.erasure().timeless()
                        && erase.keys().stream().map(Key::new).anyMatch(inherited.keys()::contains))
                .toList();
        return !erases.isEmpty() && !hasSettled.test(table, erases);
    }

    /** Whether an input that can still be decoded has inherited all of the table's erases on the heir's topic. */
    private boolean isHandedDown(String table, Mapping heir) {
        long last = orders.entries().stream()
                .filter(entry ->
                        entry.order() instanceof Erase erase && erase.table().equals(table) && !erase.lifts())
                .mapToLong(OrderHistory.Entry::offset)
                .max()
                .orElse(-1);
        return orders.all(Inheritance.class).stream()
                .anyMatch(order -> order.from().contains(table)
                        && order.upTo() >= last
                        && InputId.parse(order.input())
                                .topic()
                                .equals(heir.input().topic())
                        && (order.isFor(heir.table().name(), heir.input().id())
                                || (!mappingsOf(order.table()).started().isEmpty()
                                        && lost(order.table(), heir).isEmpty())));
    }

    private boolean mayHaveLostErases(String table) {
        return mappingsOf(table).all().stream()
                .filter(Mapping::mayErase)
                .map(way -> topics.extent(way.input().topic()))
                .anyMatch(extent ->
                        extent.compacted() || extent.starts().values().stream().anyMatch(start -> start > 0));
    }

    private List<Mappings.Lost> lost(String table, Mapping heir) {
        return mappingsOf(table).lost().stream()
                .filter(lost -> lost.input().topic().equals(heir.input().topic()))
                .toList();
    }

    private boolean isNew(Table table) {
        return mappingsOf(table.name()).started().isEmpty();
    }

    private Mappings mappingsOf(String table) {
        return mappings.getOrDefault(table, Mappings.NONE);
    }

    private static Refusal refusal(Mapping heir, String ancestor, String reason, String wayOut) {
        return new Refusal("The new input " + heir.input().id() + " of the table "
                + heir.table().name()
                + " could bring back what was erased in the table " + ancestor + ". Retcon cannot tell which records"
                + " those are, because " + reason + ". " + wayOut + " Or read a topic that never held them.");
    }
}
