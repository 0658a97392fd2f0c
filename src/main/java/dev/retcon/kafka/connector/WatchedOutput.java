package dev.retcon.kafka.connector;

import java.util.function.Consumer;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceOutput;

/** Shows each record to a watcher before it goes on. The job has no watermarks, so all splits share one output. */
record WatchedOutput(ReaderOutput<Fetched> output, Consumer<Fetched> watcher) implements ReaderOutput<Fetched> {
    @Override
    public void collect(Fetched fetched) {
        watcher.accept(fetched);
        output.collect(fetched);
    }

    @Override
    public void collect(Fetched fetched, long timestamp) {
        watcher.accept(fetched);
        output.collect(fetched, timestamp);
    }

    @Override
    public SourceOutput<Fetched> createOutputForSplit(String splitId) {
        return this;
    }

    @Override
    public void releaseOutputForSplit(String splitId) {
        output.releaseOutputForSplit(splitId);
    }

    @Override
    public void emitWatermark(Watermark watermark) {
        output.emitWatermark(watermark);
    }

    @Override
    public void markIdle() {
        output.markIdle();
    }

    @Override
    public void markActive() {
        output.markActive();
    }
}
