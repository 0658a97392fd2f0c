package dev.retcon.bench.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.bench.Setup;
import dev.retcon.bench.launch.JobProcess;
import dev.retcon.bench.launch.JobServer;
import dev.retcon.bench.launch.RunningJob;
import dev.retcon.bench.report.Run;
import dev.retcon.bench.workload.Shape;
import dev.retcon.config.Job;
import dev.retcon.config.file.JobFile;
import dev.retcon.job.FlinkOptions;
import dev.retcon.kafka.client.Clients;
import dev.retcon.kafka.client.TopicReader;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.api.ProcessorSupplier;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.apache.kafka.streams.state.Stores;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.LRUCache;

/**
 * What a Java team would write in Retcon's place: Kafka Streams with one {@link StreamsProcessor}, exactly once, with
 * Retcon's commit interval, parallelism, producer settings and topics. It is tuned as follows.
 *
 * <ul>
 *   <li>The input is already partitioned by key, so nothing is shuffled.
 *   <li>The store's cache holds every key, so that RocksDB and the changelog get a key once for each commit.
 *   <li>RocksDB has as much memory as Retcon's, which is over twice its default.
 *   <li>Polls are large, and a poll never waits long.
 * </ul>
 */
public final class StreamsJob implements RunningJob {
    private static final long CACHE_BYTES = 512 << 20;
    private static final long BLOCK_CACHE_BYTES = 128 << 20;
    private static final long WRITE_BUFFER_BYTES = 64 << 20;
    private static final int WRITE_BUFFERS = 2;

    private final StreamsGate gate;
    private final Job job;
    private final KafkaStreams streams;
    private final Admin admin;

    private StreamsJob(Job job) throws InterruptedException {
        this.job = job;
        this.gate = new StreamsGate(TopicReader.stableEnds(job.kafka(), Setup.input(job)));
        this.admin = Clients.admin(job.kafka());
        this.streams = new KafkaStreams(topology(), settings());
        streams.start();
        gate.awaitThreads();
    }

    public static void main(String[] args) {
        JobServer.serve((file, checkpoint) -> new StreamsJob(JobFile.read(file)));
    }

    /** A JVM that has the RocksDB of Kafka Streams in place of Flink's. */
    public static JobProcess process() throws IOException, InterruptedException {
        Process maven = new ProcessBuilder("mvn", "--batch-mode", "--quiet", "dependency:copy@streams-rocksdb")
                .redirectErrorStream(true)
                .start();
        String said = new String(maven.getInputStream().readAllBytes(), UTF_8);
        if (maven.waitFor() != 0) {
            throw new IOException("Maven could not fetch RocksDB for Kafka Streams: " + said);
        }
        Stream<String> others = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> !entry.contains("frocksdbjni"));
        return new JobProcess(
                StreamsJob.class,
                Stream.concat(Stream.of("target/streams-rocksdb.jar"), others)
                        .collect(Collectors.joining(File.pathSeparator)));
    }

    @Override
    public void open() {
        System.gc();
        gate.open();
    }

    /** Each thread is already waiting with its first record. */
    @Override
    public void awaitFirstRecord() {}

    @Override
    public long read() {
        if (!streams.state().isRunningOrRebalancing()) {
            throw new IllegalStateException("Kafka Streams has ended: " + streams.state());
        }
        return gate.passed();
    }

    /** Each processor asks for the commit after its last record. The input's offsets are in the transaction that has the output. */
    @Override
    public boolean commitWithin(Duration limit) throws Exception {
        long asked = System.nanoTime();

        while (committedRecords() < read()) {
            if (System.nanoTime() - asked > Math.min(limit.toNanos(), PATIENCE.toNanos())) {
                return false;
            }
            Thread.sleep(POLL_MILLIS);
        }
        return true;
    }

    @Override
    public Run.State stop() {
        // Kafka Streams times only the commits of its interval, so the last one is not among these.
        double slowestMillis = streams.metrics().values().stream()
                .filter(metric -> metric.metricName().name().equals("commit-latency-max"))
                .filter(metric -> metric.metricName().group().equals("stream-thread-metrics"))
                .mapToDouble(metric -> (Double) metric.metricValue())
                .filter(Double::isFinite)
                .max()
                .orElse(0);
        streams.close();
        long memory = Setup.PARALLELISM * (BLOCK_CACHE_BYTES + WRITE_BUFFERS * WRITE_BUFFER_BYTES);
        return new Run.State(
                job.stateDir(), FileUtils.sizeOfDirectory(new File(job.stateDir())), memory, slowestMillis / 1e3);
    }

    @Override
    public void close() {
        gate.open();
        streams.close();
        admin.close();
    }

    private long committedRecords() throws Exception {
        return admin.listConsumerGroupOffsets(applicationId()).partitionsToOffsetAndMetadata().get().values().stream()
                .filter(Objects::nonNull)
                .mapToLong(OffsetAndMetadata::offset)
                .sum();
    }

    /** The changelog's name starts with this, so the benchmark finds it among the job's topics. */
    private String applicationId() {
        return job.name() + ".streams";
    }

    private Topology topology() {
        Serde<byte[]> bytes = Serdes.ByteArray();
        Shape shape = Shape.of(job);
        Optional<String> log = Setup.log(job);
        ProcessorSupplier<byte[], byte[], byte[], byte[]> processor =
                () -> new StreamsProcessor(shape, log.isPresent(), gate);
        Topology topology = new Topology()
                .addSource("input", bytes.deserializer(), bytes.deserializer(), Setup.input(job))
                .addProcessor("versions", processor, "input")
                .addStateStore(
                        Stores.keyValueStoreBuilder(
                                        Stores.persistentKeyValueStore(StreamsProcessor.STORE), bytes, bytes)
                                .withCachingEnabled(),
                        "versions");
        BiConsumer<String, String> sink =
                (name, topic) -> topology.addSink(name, topic, bytes.serializer(), bytes.serializer(), "versions");
        sink.accept(StreamsProcessor.HISTORY, Setup.history(job));
        sink.accept(StreamsProcessor.CURRENT, Setup.current(job));
        log.ifPresent(topic -> sink.accept(StreamsProcessor.LOG, topic));
        return topology;
    }

    private Properties settings() {
        Duration interval = FlinkOptions.of(job, new Configuration()).get(CheckpointingOptions.CHECKPOINTING_INTERVAL);
        Properties settings = new Properties();
        settings.putAll(job.kafka().common());
        Clients.producerProperties(job.kafka())
                .forEach((name, value) -> settings.put(StreamsConfig.producerPrefix((String) name), value));
        settings.put(StreamsConfig.producerPrefix(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG), (int)
                Clients.transactionTimeout(job.kafka()).toMillis());
        settings.put(StreamsConfig.APPLICATION_ID_CONFIG, applicationId());
        settings.put(StreamsConfig.STATE_DIR_CONFIG, job.stateDir());
        settings.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
        settings.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, interval.toMillis());
        settings.put(StreamsConfig.NUM_STREAM_THREADS_CONFIG, Setup.PARALLELISM);
        settings.put(StreamsConfig.STATESTORE_CACHE_MAX_BYTES_CONFIG, CACHE_BYTES);
        settings.put(StreamsConfig.ROCKSDB_CONFIG_SETTER_CLASS_CONFIG, Memory.class);
        settings.put(StreamsConfig.POLL_MS_CONFIG, POLL_MILLIS);
        settings.put(StreamsConfig.BUFFERED_RECORDS_PER_PARTITION_CONFIG, 10_000);
        settings.put(StreamsConfig.consumerPrefix(ConsumerConfig.MAX_POLL_RECORDS_CONFIG), 5_000);
        return settings;
    }

    /** Of one store, of which each thread has one. */
    public static final class Memory implements RocksDBConfigSetter {
        private final LRUCache blocks = new LRUCache(BLOCK_CACHE_BYTES);

        @Override
        public void setConfig(String store, org.rocksdb.Options options, Map<String, Object> settings) {
            options.setTableFormatConfig(((BlockBasedTableConfig) options.tableFormatConfig()).setBlockCache(blocks));
            options.setWriteBufferSize(WRITE_BUFFER_BYTES).setMaxWriteBufferNumber(WRITE_BUFFERS);
        }

        @Override
        public void close(String store, org.rocksdb.Options options) {
            blocks.close();
        }
    }
}
