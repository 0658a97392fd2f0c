package dev.retcon.job.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.orders.Erase;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.job.progress.JobProgress;
import dev.retcon.job.progress.ReadOffset;
import dev.retcon.kafka.commits.CommitRecords;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.state.Documents;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Every way in which a table reads its topics, or has read them. The table need not be in the job file any longer.
 *
 * @param all those of the job file come first
 * @param lost the inputs that were read under settings which cannot be made again
 * @param started the inputs that the job has begun to read
 * @param ofEarlierRelease whether it was last run by a release that did not put on record what records erase
 */
public record Mappings(List<Mapping> all, List<Lost> lost, Set<InputId> started, boolean ofEarlierRelease) {
    /** Of a table that nothing is known of. */
    public static final Mappings NONE = new Mappings(List.of(), List.of(), Set.of(), false);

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

        /** Whether a record of the input can erase a key. */
        public boolean mayErase() {
            return input.eraseWhen() != null || input.format() == Input.Format.HUBSPOT;
        }
    }

    /** @param reason ends a sentence that starts with "because" */
    public record Lost(InputId input, String reason, String wayOut, boolean mayErase) {}

    /** Of a table as the job file has it, before its first start. */
    public static Mappings of(Table table) {
        return new Mappings(
                table.inputs().stream()
                        .map(input -> new Mapping(table, input, true, null))
                        .toList(),
                List.of(),
                Set.of(),
                false);
    }

    /** Of each table that is in the job file, has ever started, or has had an erase. */
    public static Map<String, Mappings> byTable(Job job, Commits commits, OrderHistory orders) {
        Map<String, RecordedTable> recorded = new HashMap<>();
        Set<String> names = new HashSet<>();
        for (Erase erase : orders.all(Erase.class)) {
            if (erase.changesRows()) {
                names.add(erase.table());
            }
            if (erase.jobFile() != null) {
                recorded.put(
                        erase.table(), Documents.read(erase.jobFile().table().getBytes(UTF_8), RecordedTable.class));
            }
        }
        String prefix = CommitRecords.settingsKey("");
        commits.all(prefix, RecordedTable.class)
                .forEach((key, table) -> recorded.put(key.substring(prefix.length()), table));
        names.addAll(recorded.keySet());
        names.addAll(readers(commits).keySet());
        job.tables().forEach(table -> names.add(table.name()));
        return names.stream()
                .collect(Collectors.toMap(name -> name, name -> of(job, commits, name, recorded.get(name))));
    }

    /** What an erase keeps of the job file, for the tables that come later. */
    public static Erase.JobFileThen snapshot(Job job, Table erased) {
        return new Erase.JobFileThen(
                job.tables().stream()
                        .flatMap(table ->
                                table.inputs().stream().map(input -> input.id().path(table.name())))
                        .toList(),
                new String(Documents.write(TableSettings.record(erased, Map.of())), UTF_8));
    }

    /** Empty if not even those are known. */
    public Set<String> topics() {
        return Stream.concat(
                        all.stream().map(way -> way.input().id()), lost.stream().map(Lost::input))
                .map(InputId::topic)
                .collect(Collectors.toSet());
    }

    /** Whether a record of some input can erase a key. */
    public boolean mayErase() {
        return all.stream().anyMatch(Mapping::mayErase) || lost.stream().anyMatch(Lost::mayErase);
    }

    private static Mappings of(Job job, Commits commits, String name, @Nullable RecordedTable recorded) {
        Optional<Table> present =
                job.tables().stream().filter(table -> table.name().equals(name)).findFirst();
        List<Mapping> all = new ArrayList<>();
        List<Lost> lost = new ArrayList<>();
        present.ifPresent(table -> all.addAll(of(table).all()));
        for (Former former : recorded == null ? List.<Former>of() : formerSettings(commits, name, recorded)) {
            RestoredTable restored = new RestoredTable(job, name, Objects.requireNonNull(recorded));
            boolean isPresent = present.stream()
                    .flatMap(table -> table.inputs().stream())
                    .anyMatch(input -> input.id().equals(former.input())
                            && former.settings().sameAs(TableSettings.of(input)));
            if (!isPresent || !restored.readsKeysAndTimesLike(present.get())) {
                try {
                    Table table = restored.with(former.input(), former.settings());
                    all.add(new Mapping(table, table.inputs().get(0), false, former.ends()));
                } catch (RestoredTable.Unknown unknown) {
                    lost.add(former.lost(name, unknown));
                }
            }
        }
        if (recorded == null && present.isEmpty()) {
            readers(commits).getOrDefault(name, Set.of()).forEach(input -> lost.add(unrecorded(commits, name, input)));
        }
        Set<InputId> started = Stream.concat(
                        all.stream().map(way -> way.input().id()), lost.stream().map(Lost::input))
                .filter(input -> hasStarted(commits, name, input))
                .collect(Collectors.toSet());
        return new Mappings(
                List.copyOf(all),
                lost.stream().distinct().toList(),
                started,
                recorded == null ? !started.isEmpty() : !recorded.fixed().isTyped());
    }

    /** By table, the inputs that have committed offsets. Release 0.1.0 left no other trace of a table. */
    private static Map<String, Set<InputId>> readers(Commits commits) {
        return commits.all(CommitRecords.READ, ReadOffset.class).keySet().stream()
                .map(key -> key.split("/", -1))
                .collect(Collectors.groupingBy(
                        path -> path[1],
                        Collectors.mapping(
                                path -> new InputId(path[2], Integer.parseInt(path[3])), Collectors.toSet())));
    }

    private static Lost unrecorded(Commits commits, String table, InputId input) {
        return new Lost(
                input,
                "an earlier release ran it, and did not record its settings",
                RestoredTable.putBack(table),
                commits.one(CommitRecords.parkedKey(table, input), ParkedInput.class)
                        .map(parked -> mayErase(parked.settings()))
                        .orElse(true));
    }

    private static boolean mayErase(SettingValues input) {
        return input.has("erase_when") || input.is("format", Input.Format.HUBSPOT);
    }

    /** A repair records the settings of a new table too, so those do not tell. */
    private static boolean hasStarted(Commits commits, String table, InputId input) {
        return commits.one(CommitRecords.SINCE + input.path(table), SettingsSince.class)
                        .isPresent()
                || !new JobProgress(commits).offsets(table, input).isEmpty();
    }

    private record Former(
            InputId input, SettingValues settings, @Nullable Map<Integer, Long> ends) {
        Lost lost(String table, RestoredTable.Unknown unknown) {
            String wayOut = ends == null
                    ? unknown.wayOut()
                    : "Run `retcon rebuild JOB --table " + table
                            + " --write` without the new input, and then add that.";
            return new Lost(input, unknown.reason(), wayOut, Mappings.mayErase(settings));
        }
    }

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
