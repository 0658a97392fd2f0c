package dev.retcon.job.settings;

import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.kafka.commits.CommitRecords;
import dev.retcon.kafka.commits.Commits;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Every way in which a table reads its topics, or has read them. The table need not be in the job file any longer.
 *
 * @param all those of the job file come first
 * @param lost the inputs that were read under settings which cannot be made again
 */
public record Mappings(List<Mapping> all, List<Lost> lost) {
    /**
     * One input under one group of settings.
     *
     * @param table has this input among its own
     * @param present whether the job file has it so
     * @param ends by partition, where it had stopped reading at the latest; null if that is not known
     */
    public record Mapping(
            Table table,
            Input input,
            boolean present,
            @Nullable Map<Integer, Long> ends) implements Serializable {
        public boolean mayHaveRead(InputRecord record) {
            return ends == null || record.offset() < ends.getOrDefault(record.partition(), 0L);
        }
    }

    /** @param reason ends a sentence that starts with "because" */
    public record Lost(InputId input, String reason) {}

    /** Of a table as the job file has it, whatever it has read before. */
    public static Mappings of(Table table) {
        return new Mappings(
                table.inputs().stream()
                        .map(input -> new Mapping(table, input, true, null))
                        .toList(),
                List.of());
    }

    /** Of each table that is in the job file, or has ever started. */
    public static Map<String, Mappings> byTable(Job job, Commits commits) {
        String prefix = CommitRecords.settingsKey("");
        return Stream.concat(
                        job.tables().stream().map(Table::name),
                        commits.all(prefix, RecordedTable.class).keySet().stream()
                                .map(key -> key.substring(prefix.length())))
                .distinct()
                .collect(Collectors.toMap(name -> name, name -> of(job, commits, name)));
    }

    private static Mappings of(Job job, Commits commits, String name) {
        Optional<Table> present =
                job.tables().stream().filter(table -> table.name().equals(name)).findFirst();
        Optional<RecordedTable> recorded = commits.one(CommitRecords.settingsKey(name), RecordedTable.class);
        List<Mapping> all = new ArrayList<>();
        List<Lost> lost = new ArrayList<>();
        present.ifPresent(table -> all.addAll(of(table).all()));
        if (recorded.isEmpty()) {
            return new Mappings(all, lost);
        }
        RestoredTable restored = new RestoredTable(job, name, recorded.get());
        for (Former former : formerSettings(commits, name, recorded.get())) {
            boolean isPresent = present.stream()
                    .flatMap(table -> table.inputs().stream())
                    .anyMatch(input -> input.id().equals(former.input())
                            && former.settings().sameAs(TableSettings.of(input)));
            if (!isPresent || !restored.readsKeysAndTimesLike(present.get())) {
                try {
                    Table table = restored.with(former.input(), former.settings());
                    all.add(new Mapping(table, table.inputs().get(0), false, former.ends()));
                } catch (RestoredTable.Unknown unknown) {
                    lost.add(new Lost(former.input(), unknown.reason()));
                }
            }
        }
        return new Mappings(List.copyOf(all), lost.stream().distinct().toList());
    }

    private record Former(
            InputId input, SettingValues settings, @Nullable Map<Integer, Long> ends) {}

    /** Settings that nothing has recorded are left out. The next ones that are known are all there is to go by. */
    private static List<Former> formerSettings(Commits commits, String table, RecordedTable recorded) {
        Map<InputId, SettingValues> last = new HashMap<>();
        List<Former> earlier = new ArrayList<>();
        for (String text : recorded.sources().byInput().keySet()) {
            InputId input = InputId.parse(text);
            commits.one(CommitRecords.parkedKey(table, input), ParkedInput.class)
                    .ifPresent(parked -> last.put(input, parked.settings()));
            commits.one(CommitRecords.SINCE + input.path(table), SettingsSince.class)
                    .ifPresent(since -> {
                        last.putIfAbsent(input, since.settings());
                        since.earlier().stream()
                                .filter(settings -> !settings.equals(SettingValues.UNKNOWN))
                                .filter(settings -> !settings.sameAs(since.settings()))
                                .forEach(settings -> earlier.add(new Former(input, settings, since.offsets())));
                    });
        }
        recorded.inputs().forEach((text, settings) -> last.put(InputId.parse(text), settings));
        return Stream.concat(
                        last.entrySet().stream().map(each -> new Former(each.getKey(), each.getValue(), null)),
                        earlier.stream())
                .toList();
    }
}
