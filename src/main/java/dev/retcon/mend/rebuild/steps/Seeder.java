package dev.retcon.mend.rebuild.steps;

import dev.retcon.engine.StandingOrders;
import dev.retcon.engine.TableEngine;
import dev.retcon.engine.TableKey;
import dev.retcon.engine.Visit;
import dev.retcon.engine.rules.Rules;
import dev.retcon.engine.timeline.Head;
import dev.retcon.engine.timeline.PageStore;
import dev.retcon.engine.timeline.Timeline;
import dev.retcon.engine.timeline.Waiting;
import dev.retcon.engine.timeline.ends.CloseRecord;
import dev.retcon.engine.timeline.report.Corrections;
import dev.retcon.job.ChangePacker;
import dev.retcon.kafka.client.TopicFacts;
import dev.retcon.state.HeadFormat;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/** Writes timelines as the job would have left them. For one thread. */
public final class Seeder {
    private final Scope scope;
    private final Function<Rules, Timeline> timelines;
    private final StandingOrders orders;
    private final ChangePacker packer = new ChangePacker();
    private final Map<String, TableEngine> engines = new HashMap<>();

    /** @param closeRecords by table, as the new state is to hold them */
    public Seeder(Scope scope, Map<String, List<CloseRecord>> closeRecords, Function<Rules, Timeline> timelines) {
        this.scope = scope;
        this.timelines = timelines;
        Map<String, Rules> rules = new HashMap<>();
        scope.subjects()
                .forEach((table, subject) -> rules.put(table, subject.table().rules()));
        orders = new StandingOrders(rules, TopicFacts.ids(scope.topics()));
        closeRecords.forEach(orders::add);
        scope.undos().forEach(orders::know);
        scope.prunes().forEach(orders::know);
    }

    /** @param store the new state of the seed's key */
    public void write(Seed seed, PageStore store) {
        TableKey key = TableKey.parse(seed.tableKey());
        switch (seed.kind()) {
            case TIMELINE ->
                packer.unpack(seed.bytes()).values().forEach(changes -> engines.computeIfAbsent(
                                key.table(), this::engineOf)
                        .visit(Visit.of(key.table(), key.key(), changes), store, Corrections.UNHEARD));
            case CALENDAR ->
                packer.unpack(seed.bytes()).values().forEach(changes -> Waiting.restore(store, seed.due(), changes));
            case PRUNED ->
                store.putHead(Objects.requireNonNullElse(store.head(), Head.UNRULED)
                        .with(new HeadFormat().read(seed.bytes()).pruned()));
        }
    }

    /**
     * A table that is not rebuilt brings its moves and its ends along, so it gets the default rules and no closes. The job
     * notices that those rules are not the table's own, as after any edit. The erases of merged keys are dropped here,
     * since {@link KeyCheck} has found them already.
     */
    private TableEngine engineOf(String table) {
        Scope.Subject subject = scope.subjects().get(table);
        return subject == null
                ? new TableEngine(
                        table, timelines.apply(Rules.DEFAULT), StandingOrders.none(table, Rules.DEFAULT), merged -> {})
                : new TableEngine(table, timelines.apply(subject.table().rules()), orders, merged -> {});
    }
}
