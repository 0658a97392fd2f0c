package dev.retcon.input;

import dev.retcon.config.Input;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Rejection;
import dev.retcon.engine.timeline.ends.CloseRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Decodes one topic for one table as the job does, and returns what each record gave as one value. For one thread. */
public final class TopicDecoder {
    private final Table table;
    private final String topic;
    private final List<RecordDecoder> decoders;

    /** With all the inputs through which the table reads the topic. */
    public TopicDecoder(Table table, String topic) {
        this(table, topic, any -> true);
    }

    /** With only some of those inputs. */
    public TopicDecoder(Table table, String topic, Predicate<Input> wanted) {
        this.table = table;
        this.topic = topic;
        decoders = table.inputsOf(topic).stream()
                .filter(wanted)
                .map(input -> new RecordDecoder(table, input))
                .toList();
    }

    public DecodedRecord decode(InputRecord record) {
        Harvest harvest = new Harvest();
        for (RecordDecoder decoder : decoders) {
            decoder.decode(record, harvest);
        }
        return new DecodedRecord(
                table, record, harvest.changes, harvest.closeRecords, harvest.rejections, harvest.skipped);
    }

    /** Decodes the topic from its start to these offsets, by partition, for as long as the visitor returns true. */
    public void scan(InputTopics topics, Map<Integer, Long> ends, Predicate<DecodedRecord> visitor) {
        topics.scan(topic, Map.of(), ends, record -> visitor.test(decode(record)));
    }

    public Table table() {
        return table;
    }

    /** One for each input. They know which names and columns the records have shown so far. */
    public List<RecordDecoder> decoders() {
        return decoders;
    }

    private static final class Harvest implements Decoded {
        private final List<DecodedRecord.KeyedChange> changes = new ArrayList<>(1);
        private final List<CloseRecord> closeRecords = new ArrayList<>(0);
        private final List<Rejection> rejections = new ArrayList<>(0);
        private int skipped;

        @Override
        public void change(Key key, Change change) {
            changes.add(new DecodedRecord.KeyedChange(key, change));
        }

        @Override
        public void closing(CloseRecord closeRecord) {
            closeRecords.add(closeRecord);
        }

        @Override
        public void rejected(Rejection rejection) {
            rejections.add(rejection);
        }

        @Override
        public void skipped() {
            skipped++;
        }
    }
}
