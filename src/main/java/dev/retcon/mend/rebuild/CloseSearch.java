package dev.retcon.mend.rebuild;

import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.timeline.ends.CloseRecord;
import dev.retcon.input.RecordDecoder;
import dev.retcon.job.ChangePacker;
import dev.retcon.kafka.client.TopicReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the truncates and the ends of extracts in one log. They concern every key, so they must be known before any. */
final class CloseSearch {

    private CloseSearch() {}

    /** Replaces those of a table's closings whose records can be read again by what the records now give. */
    static void renew(Job job, Scope.Log log, List<CloseRecord> closings) {
        List<Input> inputs = log.table().inputs().stream()
                .filter(input -> input.topic().equals(log.topic()) && input.mayClose())
                .toList();
        Map<Long, List<CloseRecord>> stored = new HashMap<>();
        closings.stream()
                .filter(closing -> closing.place().topic().equals(log.topic()))
                .forEach(closing -> stored.computeIfAbsent(closing.place().offset(), first -> new ArrayList<>())
                        .add(closing));
        if (inputs.isEmpty() && stored.isEmpty()) {
            return;
        }
        List<RecordDecoder> decoders = inputs.stream()
                .map(input -> new RecordDecoder(log.table(), input))
                .toList();
        boolean truncates = inputs.stream()
                .anyMatch(input -> input.truncateWhen() != null || input.format() == Input.Format.DEBEZIUM);
        ChangePacker packer = new ChangePacker();
        List<CloseRecord> found = new ArrayList<>();
        TopicReader.scan(job.kafka(), Map.of(), log.ends(), fetched -> {
            if (truncates || fetched.headers().lastHeader(InputRecord.CLOSE_HEADER) != null) {
                Rereading reading = Rereading.of(TopicReader.inputOf(fetched), decoders, packer);
                if (reading.lacksSchema()) {
                    return true;
                }
                found.addAll(reading.closings);
            }
            for (CloseRecord old : stored.getOrDefault(fetched.offset(), List.of())) {
                LogPlace place = old.place();
                if (place.partition() == fetched.partition() && place.arrival() == fetched.timestamp()) {
                    closings.remove(old);
                }
            }
            return true;
        });
        closings.addAll(found);
    }
}
