package dev.retcon.job.settings;

import dev.retcon.config.NameUse;
import dev.retcon.config.Table;
import dev.retcon.engine.rules.Rules;
import dev.retcon.kafka.commits.CommitRecords;
import dev.retcon.kafka.commits.Commits;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the rules back that releases 0.1.0 and 0.2.0 stored as text, so that the first start after an upgrade can edit them. */
public final class OldRules {
    private static final String SEPARATOR = ", ";

    private OldRules() {}

    /** The record with typed rules. It is empty where a list may hold a name that has the list's separator in it. */
    public static Optional<RecordedTable> typed(RecordedTable recorded, Table present, Commits commits) {
        return typed(
                recorded,
                present,
                commits.all(CommitRecords.namesPrefix(present), NameUse.class).values());
    }

    /** @param listed what the job has noted of the names in its settings, which it does for columns that are not declared */
    static Optional<RecordedTable> typed(RecordedTable recorded, Table present, Collection<NameUse> listed) {
        SettingValues rules = recorded.repairable();
        if (rules.isTyped()) {
            return Optional.of(recorded);
        }
        if (rules.sameAs(TableSettings.repairable(present))) {
            return Optional.of(recorded.withRepairable(TableSettings.repairable(present)));
        }
        Map<String, String> texts = rules.asText();
        boolean ambiguous = Stream.of(
                        recorded.types().keySet(),
                        recorded.sources().order(),
                        present.key(),
                        present.rules().listed(),
                        listed.stream().map(NameUse::name).toList())
                .flatMap(Collection::stream)
                .filter(name -> name.contains(SEPARATOR))
                .anyMatch(name -> texts.values().stream().anyMatch(text -> text.contains(name)));
        if (ambiguous) {
            return Optional.empty();
        }
        SettingValues.Builder parsed = new SettingValues.Builder();
        texts.forEach((setting, text) -> parsed.putEvenIfEmpty(setting, parse(setting, text)));
        return Optional.of(recorded.withRepairable(parsed.build()));
    }

    private static Object parse(String setting, String text) {
        return switch (setting) {
            case "new_version" -> OldSpelling.constant(Rules.NewVersion.class, text);
            case "valid_to" -> OldSpelling.constant(Rules.ValidTo.class, text);
            case "open_end", "max_row_bytes" -> Long.valueOf(text);
            default ->
                text.equals("[]")
                        ? List.of()
                        : List.of(text.substring(1, text.length() - 1).split(SEPARATOR, -1));
        };
    }
}
