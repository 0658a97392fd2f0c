package dev.retcon.bench.passthrough;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.bench.InputTopic;
import dev.retcon.bench.Setup;
import dev.retcon.bench.workload.Shape;
import dev.retcon.config.Job;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.kafka.client.Topics;
import dev.retcon.kafka.connector.Fetched;
import dev.retcon.kafka.connector.InputSource;
import dev.retcon.kafka.connector.OutputSink;
import dev.retcon.output.OutputRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.Collector;

/**
 * What Kafka and Flink cost by themselves: Retcon's source, a {@code keyBy} and Retcon's sink, with no parsing and no
 * state. For each event it writes what one change in order causes: a closed version, a new one and a current row.
 * For accounts, {@link AccountStock} says what to write.
 */
public final class PassThrough {
    private static final int RECORDS_PER_EVENT = 3;

    private PassThrough() {}

    public static void define(StreamExecutionEnvironment environment, Job job) {
        environment
                .fromSource(new InputSource(job, Setup.input(job), Map.of()), WatermarkStrategy.noWatermarks(), "input")
                .uid("input")
                .flatMap(
                        PassThrough::keyAndValue,
                        Types.TUPLE(Types.STRING, PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO))
                .uid("records")
                .keyBy(event -> event.f0, Types.STRING)
                .flatMap(
                        Shape.of(job) == Shape.ACCOUNT ? new FromAccountStock(job) : new FromStock(job),
                        TypeInformation.of(OutputRecord.class))
                .uid("rows")
                .sinkTo(new OutputSink(job, Topics.prepare(job), checkpoint -> {}))
                .uid("output");
    }

    /** How many records it must write for the measured events. */
    public static long recordsFor(Job job, InputTopic input) throws IOException {
        if (Shape.of(job) == Shape.CUSTOMER) {
            return (long) RECORDS_PER_EVENT * input.measuredCount();
        }
        AccountStock stock = new AccountStock(job.tables().get(0));
        try (Stream<String> events = Files.lines(input.file())) {
            return events.mapToLong(
                            event -> stock.recordsFor(event.getBytes(UTF_8)).size())
                    .sum();
        }
    }

    private static void keyAndValue(Fetched fetched, Collector<Tuple2<String, byte[]>> out) {
        InputRecord record = fetched.record();
        if (record != null) {
            out.collect(Tuple2.of(new String(record.key(), UTF_8), record.value()));
        }
    }

    private static final class FromAccountStock extends RichFlatMapFunction<Tuple2<String, byte[]>, OutputRecord> {
        private static final long serialVersionUID = 1L;

        private final Job job;
        private transient AccountStock stock;

        FromAccountStock(Job job) {
            this.job = job;
        }

        @Override
        public void open(OpenContext context) {
            stock = new AccountStock(job.tables().get(0));
        }

        @Override
        public void flatMap(Tuple2<String, byte[]> event, Collector<OutputRecord> out) {
            stock.recordsFor(event.f1).forEach(out::collect);
        }
    }

    private static final class FromStock extends RichFlatMapFunction<Tuple2<String, byte[]>, OutputRecord> {
        private static final long serialVersionUID = 1L;

        private final Job job;
        private transient List<OutputRecord> stock;
        private int next;

        FromStock(Job job) {
            this.job = job;
        }

        @Override
        public void open(OpenContext context) {
            stock = RowStock.of(job);
        }

        @Override
        public void flatMap(Tuple2<String, byte[]> event, Collector<OutputRecord> out) {
            for (int i = 0; i < RECORDS_PER_EVENT; i++) {
                out.collect(stock.get(next));
                next = (next + 1) % stock.size();
            }
        }
    }
}
