package dev.retcon.bench.passthrough;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.bench.workload.Arrivals;
import dev.retcon.bench.workload.Workload;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Rejection;
import dev.retcon.engine.timeline.MemoryPageStore;
import dev.retcon.engine.timeline.Timeline;
import dev.retcon.input.Decoded;
import dev.retcon.input.RecordDecoder;
import dev.retcon.output.OutputRecord;
import dev.retcon.output.Revisions;
import dev.retcon.output.TableWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;

/**
 * What {@link PassThrough} writes on {@code crm}: the very records that Retcon makes for a sample of that workload when
 * each event is a batch of its own. So their number, size and variety are right, for creates and late updates too.
 */
final class AccountStock {
    /** A thousand events. */
    static final double SAMPLE_SCALE = 0.002;

    private final List<List<OutputRecord>> byEvent = new ArrayList<>();

    AccountStock(Table table) {
        RecordDecoder decoder = new RecordDecoder(table, table.inputs().get(0));
        Decoded oneAtATime = new OneAtATime(table);
        String topic = table.inputs().get(0).topic();
        new Arrivals(Workload.CRM, SAMPLE_SCALE).measured(event -> {
            byte[] value = event.json().getBytes(UTF_8);
            long now = System.currentTimeMillis();
            decoder.decode(new InputRecord(topic, 0, byEvent.size(), now, null, value, Map.of()), oneAtATime);
        });
    }

    /** In the order in which the sample arrived. */
    List<List<OutputRecord>> byEvent() {
        return byEvent;
    }

    /** A checksum picks them, which costs next to nothing and lets the check know how many there must be. */
    List<OutputRecord> recordsFor(byte[] event) {
        CRC32C checksum = new CRC32C();
        checksum.update(event);
        return byEvent.get((int) (checksum.getValue() % byEvent.size()));
    }

    private final class OneAtATime implements Decoded {
        private final Map<Key, MemoryPageStore> state = new HashMap<>();
        private final Timeline timeline;
        private final TableWriter writer;

        OneAtATime(Table table) {
            timeline = new Timeline(table.rules());
            writer = new TableWriter(table, new Revisions(0));
        }

        @Override
        public void change(Key key, Change change) {
            List<OutputRecord> records = new ArrayList<>();
            timeline.apply(
                    state.computeIfAbsent(key, first -> new MemoryPageStore()),
                    List.of(change),
                    writer.forKey(key, records::add, tooLarge -> {}));
            byEvent.add(records);
        }

        @Override
        public void rejected(Rejection rejection) {
            throw new IllegalStateException(rejection.message());
        }

        @Override
        public void skipped() {
            throw new IllegalStateException("An event of the sample was skipped");
        }
    }
}
