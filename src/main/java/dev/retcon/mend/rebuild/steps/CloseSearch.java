package dev.retcon.mend.rebuild.steps;

import dev.retcon.config.Input;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.timeline.ends.CloseRecord;
import dev.retcon.input.DecodedRecord;
import dev.retcon.input.InputTopics;
import dev.retcon.input.TopicDecoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Finds the truncates and the ends of extracts. They concern every key, so they must be known before any key is written. */
public final class CloseSearch {
    private CloseSearch() {}

    /**
     * The close records of the new state, by table. A stored one whose record can be read again is replaced by what that
     * record gives now. Only the topics that can have any are read.
     */
    public static Map<String, List<CloseRecord>> renew(
            Scope scope, InputTopics topics, Map<String, List<CloseRecord>> stored) {
        Map<String, List<CloseRecord>> renewed = new HashMap<>();
        stored.forEach((table, own) -> renewed.put(table, new ArrayList<>(own)));
        scope.logs()
                .forEach(log ->
                        renew(log, topics, renewed.computeIfAbsent(log.table().name(), first -> new ArrayList<>())));
        return renewed;
    }

    private static void renew(Scope.Log log, InputTopics topics, List<CloseRecord> ofTable) {
        List<Input> inputs = log.table().inputsOf(log.topic()).stream()
                .filter(Input::mayClose)
                .toList();
        Map<Long, List<CloseRecord>> storedByOffset = ofTable.stream()
                .filter(stored -> stored.place().topic().equals(log.topic()))
                .collect(Collectors.groupingBy(stored -> stored.place().offset()));
        if (inputs.isEmpty() && storedByOffset.isEmpty()) {
            return;
        }
        TopicDecoder decoder = new TopicDecoder(log.table(), log.topic(), Input::mayClose);
        // A header marks the end of an extract. Any other record must be decoded only if it may be a truncate or show a
        // scope.
        boolean decodesAll = inputs.stream()
                .anyMatch(input -> !input.scope().isEmpty()
                        || input.truncateWhen() != null
                        || input.format() == Input.Format.DEBEZIUM);
        List<CloseRecord> found = new ArrayList<>();
        topics.scan(log.topic(), Map.of(), log.ends(), record -> {
            if (decodesAll || record.headers().containsKey(InputRecord.CLOSE_HEADER)) {
                DecodedRecord decoded = decoder.decode(record);
                if (decoded.lacksSchema()) {
                    return true;
                }
                found.addAll(decoded.closeRecords());
            }
            for (CloseRecord old : storedByOffset.getOrDefault(record.offset(), List.of())) {
                if (old.place().partition() == record.partition() && old.place().arrival() == record.timestamp()) {
                    ofTable.remove(old);
                }
            }
            return true;
        });
        decoder.flush(found::add);
        ofTable.addAll(found);
    }
}
