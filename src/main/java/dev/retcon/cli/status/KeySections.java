package dev.retcon.cli.status;

import dev.retcon.cli.print.Words;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.engine.TableKey;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.job.progress.ReturnedKey;
import dev.retcon.kafka.commits.CommitRecords;
import dev.retcon.kafka.commits.Commits;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The erased keys that someone may have to act on. */
final class KeySections {
    private static final int MOST_LINES = 20;

    private KeySections() {}

    static StatusSection returned(Job job, Commits commits) {
        return section(
                "returned_keys",
                "Erased keys that have returned",
                commits.all(CommitRecords.RETURNED, ReturnedKey.class).values().stream()
                        .filter(returned -> job.rules().containsKey(returned.table()))
                        .map(returned -> new TableKey(returned.table(), new Key(returned.key()))));
    }

    static StatusSection blocked(Job job, OrderHistory orders) {
        return section(
                "blocked_keys",
                "Blocked keys",
                job.tables().stream().map(Table::name).flatMap(table -> orders.erasures(table).entrySet().stream()
                        .filter(erased -> erased.getValue().blocks())
                        .map(erased -> new TableKey(table, erased.getKey()))));
    }

    /** Scripts get all keys. */
    private static StatusSection section(String name, String title, Stream<TableKey> found) {
        List<TableKey> keys = found.sorted(Comparator.comparing(TableKey::text)).toList();
        List<String> lines = new ArrayList<>();
        keys.stream().limit(MOST_LINES).forEach(key -> lines.add(key.table() + ": " + Words.key(key.key())));
        if (keys.size() > MOST_LINES) {
            lines.add("and " + Words.number(keys.size() - MOST_LINES) + " more, which --format json lists");
        }
        return new StatusSection(
                name,
                title,
                lines,
                keys.stream().<Map<String, ?>>map(KeySections::facts).toList(),
                false);
    }

    private static Map<String, ?> facts(TableKey key) {
        return Map.of(
                "table",
                key.table(),
                "key",
                key.key().values().stream().map(Literal::text).toList());
    }
}
