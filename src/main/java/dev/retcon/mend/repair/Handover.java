package dev.retcon.mend.repair;

import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.datastream.DataStream;

/**
 * Brings a job's results from a Flink in this process through memory. Flink's own way is a port without a login, from
 * which any user of the machine could take the rows.
 */
public record Handover<T>(UUID id) implements Sink<T> {
    /** The {@code execution.target} of such a Flink. */
    public static final String LOCAL_TARGET = "retcon-local";

    private static final int WAITING_RESULTS = 64;
    private static final Map<UUID, BlockingQueue<Object>> QUEUES = new ConcurrentHashMap<>();

    /** The end at which a stream's results come out. */
    static final class Receiver<T> implements AutoCloseable {
        private final UUID id = UUID.randomUUID();
        private final BlockingQueue<Object> queue = new ArrayBlockingQueue<>(WAITING_RESULTS);

        Receiver(DataStream<T> stream) {
            QUEUES.put(id, queue);
            stream.sinkTo(new Handover<>(id)).setParallelism(1);
        }

        @SuppressWarnings("unchecked") // Only this stream's sink fills the queue.
        void drain(JobClient job, Consumer<T> out) throws InterruptedException {
            CompletableFuture<?> end = job.getJobExecutionResult();
            while (!end.isDone() || !queue.isEmpty()) {
                Object result = queue.poll(20, TimeUnit.MILLISECONDS);
                if (result != null) {
                    out.accept((T) result);
                }
            }
        }

        @Override
        public void close() {
            QUEUES.remove(id);
        }
    }

    @Override
    public SinkWriter<T> createWriter(WriterInitContext context) {
        BlockingQueue<Object> queue = Objects.requireNonNull(QUEUES.get(id));
        return new SinkWriter<>() {
            @Override
            public void write(T result, Context ignored) throws InterruptedException {
                queue.put(result);
            }

            @Override
            public void flush(boolean endOfInput) {}

            @Override
            public void close() {}
        };
    }
}
