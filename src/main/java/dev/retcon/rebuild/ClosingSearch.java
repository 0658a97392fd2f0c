package dev.retcon.rebuild;

import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.input.Decoded;
import dev.retcon.input.RecordDecoder;
import dev.retcon.kafka.client.TopicReader;
import dev.retcon.model.Change;
import dev.retcon.model.InputRecord;
import dev.retcon.model.Key;
import dev.retcon.model.LogPlace;
import dev.retcon.model.Rejection;
import dev.retcon.timeline.ends.Closing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the truncates and the ends of extracts in one log. They concern every key, so they must be known before any. */
final class ClosingSearch implements Decoded {
    private final List<Closing> found = new ArrayList<>();

    private ClosingSearch() {}

    /** Replaces those of a table's closings whose records can be read again by what the records now give. */
    static void renew(Job job, Scope.Log log, List<Closing> closings) {
        List<Input> inputs = log.table().inputs().stream()
                .filter(input -> input.topic().equals(log.topic()) && input.mayClose())
                .toList();
        Map<Long, List<Closing>> stored = new HashMap<>();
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
        ClosingSearch search = new ClosingSearch();
        TopicReader.scan(job.kafka(), Map.of(), log.ends(), fetched -> {
            for (Closing old : stored.getOrDefault(fetched.offset(), List.of())) {
                LogPlace place = old.place();
                if (place.partition() == fetched.partition() && place.arrival() == fetched.timestamp()) {
                    closings.remove(old);
                }
            }
            if (truncates || fetched.headers().lastHeader(InputRecord.CLOSE_HEADER) != null) {
                decoders.forEach(decoder -> decoder.decode(TopicReader.inputOf(fetched), search));
            }
            return true;
        });
        closings.addAll(search.found);
    }

    @Override
    public void closing(Closing closing) {
        found.add(closing);
    }

    @Override
    public void change(Key key, Change change) {
        // This and the others are for the batch job.
    }

    @Override
    public void rejected(Rejection rejection) {}

    @Override
    public void skipped() {}
}
