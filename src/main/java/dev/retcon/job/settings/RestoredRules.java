package dev.retcon.job.settings;

import com.fasterxml.jackson.core.type.TypeReference;
import dev.retcon.config.OwnColumn;
import dev.retcon.config.Table;
import dev.retcon.engine.model.InputId;
import dev.retcon.engine.rules.KeepWhen;
import dev.retcon.engine.rules.Match;
import dev.retcon.engine.rules.Rules;
import dev.retcon.engine.rules.Sources;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The reverse of {@link TableSettings} for what turns stored changes into rows, as {@link RestoredTable} is for inputs. */
final class RestoredRules {
    private static final TypeReference<Set<String>> NAMES = new TypeReference<>() {};

    private RestoredRules() {}

    /**
     * The present table, with the rules, columns and outputs of an earlier edition. Its inputs stay the present ones,
     * whose settings decide only which changes are stored.
     */
    static Table of(Table present, RecordedTable edition) {
        SettingValues settings = edition.repairable();

        return new Table(
                present.name(),
                present.key(),
                edition.types(),
                present.timeType(),
                rules(present, edition),
                settings.get("open_end", new TypeReference<Long>() {}).orElse(null),
                names(edition),
                edition.fixed().is("lineage", true),
                settings.get("max_row_bytes", new TypeReference<Integer>() {}).orElseThrow(),
                present.inputs(),
                present.outputs().stream()
                        .filter(output -> edition.outputs().containsKey(output.topic()))
                        .toList(),
                present.registry());
    }

    private static Map<OwnColumn, String> names(RecordedTable edition) {
        Map<OwnColumn, String> names = new EnumMap<>(OwnColumn.class);
        for (OwnColumn column : OwnColumn.values()) {
            Optional.ofNullable(edition.fixed().asText().get("names." + column.defaultName()))
                    .or(() -> edition.repairable()
                            .get("add_columns." + column.defaultName(), new TypeReference<String>() {}))
                    .ifPresent(name -> names.put(column, name));
        }
        return names;
    }

    private static Rules rules(Table present, RecordedTable edition) {
        SettingValues settings = edition.repairable();
        Optional<Set<String>> track = settings.get("track", NAMES);
        Map<String, Match> matches = new HashMap<>();
        settings.allUnder("keep_when.", new TypeReference<Match.Listed>() {})
                .forEach((column, listed) ->
                        matches.put(column, new Match(listed.texts(), listed.negated(), listed.declaredText())));
        Rules now = present.rules();
        return new Rules(
                track.isPresent() ? Rules.Tracking.ONLY_LISTED : Rules.Tracking.ALL_BUT_LISTED,
                track.or(() -> settings.get("track_except", NAMES)).orElse(Set.of()),
                settings.get("new_version", new TypeReference<Rules.NewVersion>() {})
                        .orElseThrow(),
                settings.get("valid_to", new TypeReference<Rules.ValidTo>() {}).orElseThrow(),
                now.reaches(),
                now.waits(),
                sources(edition),
                matches.isEmpty() ? KeepWhen.ALWAYS : new KeepWhen(present.key(), matches),
                now.extracts(),
                now.partlyFed(),
                OwnColumn.extras(
                        names(edition).keySet(),
                        settings.get("keep_first", NAMES).orElse(Set.of())));
    }

    private static Sources sources(RecordedTable edition) {
        Map<InputId, String> byInput = new HashMap<>();
        edition.sources().byInput().forEach((input, source) -> byInput.put(InputId.parse(input), source));
        return new Sources(
                edition.sources().order(),
                byInput,
                edition.repairable().allUnder("prefer.", new TypeReference<List<String>>() {}),
                edition.repairable().get("present_in", NAMES).orElse(Set.of()));
    }
}
