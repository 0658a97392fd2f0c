package dev.retcon.bench.peer;

import dev.retcon.bench.peer.StoredChanges.Version;
import dev.retcon.bench.workload.Shape;
import java.util.List;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/**
 * Stores each key's changes as one value. For each event it derives the key's versions with and without that event,
 * and writes only those that differ. The records are Retcon's, without the header of the log. It is spared deletes,
 * bad records and long histories.
 */
final class StreamsProcessor implements Processor<byte[], byte[], byte[], byte[]> {
    static final String STORE = "changes";
    static final String HISTORY = "history";
    static final String CURRENT = "current";
    static final String LOG = "log";

    private final StreamsDecoder decoder;
    private final StreamsEncoder encoder;
    private final int columns;
    private final boolean hasLog;
    private final StreamsGate gate;
    private ProcessorContext<byte[], byte[]> context;
    private KeyValueStore<byte[], byte[]> store;
    private long unread;

    StreamsProcessor(Shape shape, boolean hasLog, StreamsGate gate) {
        this.decoder = new StreamsDecoder(shape);
        this.encoder = new StreamsEncoder(shape);
        this.columns = shape.columns().size();
        this.hasLog = hasLog;
        this.gate = gate;
    }

    @Override
    public void init(ProcessorContext<byte[], byte[]> context) {
        this.context = context;
        this.store = context.getStateStore(STORE);
        this.unread = gate.recordsIn(context.taskId().partition());
    }

    @Override
    public void process(Record<byte[], byte[]> event) {
        gate.pass();
        if (--unread == 0) {
            context.commit();
        }
        byte[] stored = ArrayUtils.nullToEmpty(store.get(event.key()));
        StoredChanges changes = new StoredChanges(decoder.append(stored, event.value()), columns);
        store.put(event.key(), changes.bytes());

        encoder.begin(event.key(), changes);
        List<Version> before = changes.versionsWithoutNewest();
        List<Version> after = changes.versions();
        for (Version old : before) {
            if (startingWith(old, after) == null) {
                send(event, HISTORY, encoder.historyKey(old), null);
                log(event, old, "DELETE", false);
            }
        }
        for (Version version : after) {
            Version old = startingWith(version, before);
            if (old == null || old.to() != version.to() || !changes.sameRow(old, version)) {
                send(event, HISTORY, encoder.historyKey(version), encoder.historyRow(version));
                if (old != null) {
                    log(event, old, "DELETE", true);
                }
                log(event, version, "INSERT", old != null);
            }
        }
        Version current = after.get(after.size() - 1);
        if (before.isEmpty() || !changes.sameRow(before.get(before.size() - 1), current)) {
            send(event, CURRENT, encoder.key(), encoder.currentRow(current));
        }
    }

    private static @Nullable Version startingWith(Version version, List<Version> others) {
        for (Version other : others) {
            if (other.from() == version.from()) {
                return other;
            }
        }
        return null;
    }

    private void log(Record<byte[], byte[]> event, Version version, String action, boolean isUpdate) {
        if (hasLog) {
            send(event, LOG, encoder.key(), encoder.logRow(version, action, isUpdate, context.currentSystemTimeMs()));
        }
    }

    private void send(Record<byte[], byte[]> event, String sink, byte[] key, byte @Nullable [] value) {
        context.forward(new Record<>(key, value, event.timestamp()), sink);
    }
}
