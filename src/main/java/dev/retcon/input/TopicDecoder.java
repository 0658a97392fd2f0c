package dev.retcon.input;

import dev.retcon.config.Input;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Rejection;
import dev.retcon.engine.orders.Inheritance;
import dev.retcon.engine.orders.Omissions;
import dev.retcon.engine.timeline.ends.CloseRecord;
import dev.retcon.input.mapping.KeyedChange;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Decodes one topic for one table as the job does, and returns what each record gave as one value. For one thread. */
public final class TopicDecoder {
    private final Table table;
    private final String topic;
    private final List<RecordDecoder> decoders;
    private final List<Omissions> omissions;

    /** With all the inputs through which the table reads the topic. */
    public TopicDecoder(Table table, String topic) {
        this(table, topic, any -> true);
    }

    /** With only some of those inputs. */
    public TopicDecoder(Table table, String topic, Predicate<Input> wanted) {
        this(table, topic, wanted, List.of());
    }

    /** With all those inputs, and without the elements that they omit since those were erased before. */
    public TopicDecoder(Table table, String topic, List<Inheritance> inherited) {
        this(table, topic, any -> true, inherited);
    }

    public TopicDecoder(Table table, String topic, Predicate<Input> wanted, List<Inheritance> inherited) {
        this.table = table;
        this.topic = topic;
        List<Input> inputs = table.inputsOf(topic).stream().filter(wanted).toList();
        decoders = inputs.stream().map(input -> new RecordDecoder(table, input)).toList();
        omissions = inputs.stream()
                .map(input -> Omissions.of(inherited, table.name(), input.id()))
                .toList();
    }

    public DecodedRecord decode(InputRecord record) {
        Harvest harvest = new Harvest();
        for (int i = 0; i < decoders.size(); i++) {
            decoders.get(i)
                    .decode(record, omissions.get(i).isEmpty() ? harvest : new Omitting(omissions.get(i), harvest));
        }
        return new DecodedRecord(
                table, record, harvest.changes, harvest.closeRecords, harvest.rejections, harvest.skipped);
    }

    /** Decodes the topic from its start to these offsets, by partition, for as long as the visitor returns true. */
    public void scan(InputTopics topics, Map<Integer, Long> ends, Predicate<DecodedRecord> visitor) {
        topics.scan(topic, Map.of(), ends, record -> visitor.test(decode(record)));
    }

    /** Hands on what the decoders hold back for the closes of extracts that are still open. */
    public void flush(Consumer<CloseRecord> out) {
        decoders.forEach(decoder -> decoder.flush(out));
    }

    public Table table() {
        return table;
    }

    /** One for each input. They know which names and columns the records have shown so far. */
    public List<RecordDecoder> decoders() {
        return decoders;
    }

    private static final class Harvest implements Decoded {
        private final List<KeyedChange> changes = new ArrayList<>(1);
        private final List<CloseRecord> closeRecords = new ArrayList<>(0);
        private final List<Rejection> rejections = new ArrayList<>(0);
        private int skipped;

        @Override
        public void change(Key key, Change change) {
            changes.add(new KeyedChange(key, change));
        }

        @Override
        public void closeRecord(CloseRecord closeRecord) {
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
