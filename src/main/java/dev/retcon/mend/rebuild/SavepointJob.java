package dev.retcon.mend.rebuild;

import dev.retcon.config.Job;
import dev.retcon.engine.TableKey;
import dev.retcon.engine.orders.Order;
import dev.retcon.job.FlinkOptions;
import dev.retcon.kafka.client.TopicReader;
import dev.retcon.kafka.inputs.BrokerInputs;
import dev.retcon.mend.rebuild.OldStateReader.Stored;
import dev.retcon.mend.rebuild.steps.Counts;
import dev.retcon.mend.rebuild.steps.Finding;
import dev.retcon.mend.rebuild.steps.KeyCheck;
import dev.retcon.mend.rebuild.steps.KeyPart;
import dev.retcon.mend.rebuild.steps.RecordFact;
import dev.retcon.mend.rebuild.steps.RecordJoin;
import dev.retcon.mend.rebuild.steps.Scope;
import dev.retcon.mend.rebuild.steps.Seed;
import dev.retcon.mend.repair.BatchJobs;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.flink.api.common.eventtime.SerializableTimestampAssigner;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.types.Either;
import org.apache.flink.util.function.SerializableFunction;
import org.jspecify.annotations.Nullable;

/** The batch job that makes a rebuild's savepoint. It wires the steps together, and has Flink sort their input. */
final class SavepointJob {
    /** The index of a subtask, and the handles of the state that it has saved. */
    private static final TypeInformation<Tuple2<Integer, byte[]>> SAVED =
            Types.TUPLE(Types.INT, Types.PRIMITIVE_ARRAY(Types.BYTE));

    private static final TypeInformation<Either<Tuple2<Integer, byte[]>, Finding>> RESULT =
            Types.EITHER(SAVED, TypeInformation.of(Finding.class));

    private final StreamExecutionEnvironment env;
    private final Job job;

    private final int maxParallelism;
    private final BatchJobs jobs;
    private final int parallelism;

    SavepointJob(StreamExecutionEnvironment env, Job job) {
        this.env = env;
        this.job = job;

        maxParallelism = FlinkOptions.of(job, env.getConfiguration()).get(PipelineOptions.MAX_PARALLELISM);
        jobs = new BatchJobs(env, job);

        // Batch mode's own backend forgets each key when the next one comes.
        env.configure(new Configuration()
                .set(ExecutionOptions.USE_BATCH_STATE_BACKEND, false)
                .set(StateBackendOptions.STATE_BACKEND, "rocksdb"));
        // Left to itself, the batch scheduler shares keys out by their bytes, and not by their key groups.
        parallelism = Math.min(env.getParallelism(), maxParallelism);
    }

    /** @param from the old state; null for none */
    Counts run(
            Scope scope,
            @Nullable String from,
            SeedFunction seeder,
            NewSavepoint savepoint,
            Consumer<Finding> found,
            Consumer<Counts> progress)
            throws Exception {
        DataStream<Stored> old = from == null
                ? env.fromData(Stored.TYPE, Stored.NOTHING)
                : jobs.timelines(from, new OldStateReader(scope), Stored.TYPE);
        SingleOutputStreamOperator<KeyPart> joined = join(old, scope);
        SingleOutputStreamOperator<Seed> checked = check(old, joined, scope);
        DataStream<Tuple2<Integer, byte[]>> saved = ranked(List.of(checked), (seed, none) -> seed.rank())
                .keyBy(Seed::tableKey, Types.STRING)
                .transform("Write timelines", SAVED, savepoint.operator(seeder))
                .setParallelism(parallelism)
                .setMaxParallelism(maxParallelism);
        DataStream<Finding> findings =
                joined.getSideOutput(StepFunction.FINDINGS).union(checked.getSideOutput(StepFunction.FINDINGS));
        Map<String, Object> counts = jobs.collect(
                saved.map(Either::Left, RESULT).union(findings.map(Either::Right, RESULT)),
                "Rebuild " + job.name(),
                result -> {
                    if (result.isLeft()) {
                        savepoint.add(result.left().f0, result.left().f1);
                    } else {
                        found.accept(result.right());
                    }
                },
                soFar -> progress.accept(new Counts(soFar)));
        savepoint.complete(parallelism, maxParallelism);
        return new Counts(counts);
    }

    private SingleOutputStreamOperator<KeyPart> join(DataStream<Stored> old, Scope scope) {
        List<DataStream<RecordFact>> facts = new ArrayList<>();
        facts.add(present(old, Stored::fact, RecordFact.class));
        for (int i = 0; i < scope.logs().size(); i++) {
            Scope.Log log = scope.logs().get(i);
            jobs.topic(log.topic(), BrokerInputs.byPartition(log.topic(), log.ends()), TopicSchema.ofInput(scope, i))
                    .ifPresent(facts::add);
        }
        wholeTopic(job.rejectedTopic(), TopicSchema.ofRejections(scope)).ifPresent(facts::add);
        return ranked(facts, (fact, none) -> fact.rank())
                .keyBy(RecordFact::block, Types.LONG)
                .process(new StepFunction<>(out -> new RecordJoin(scope, out)), TypeInformation.of(KeyPart.class))
                .name("Join records with stored changes")
                .setParallelism(parallelism);
    }

    private SingleOutputStreamOperator<Seed> check(DataStream<Stored> old, DataStream<KeyPart> joined, Scope scope) {
        List<DataStream<KeyPart>> parts = new ArrayList<>(List.of(joined, present(old, Stored::part, KeyPart.class)));
        wholeTopic(job.ordersTopic(), TopicSchema.ofOrders(scope)).ifPresent(parts::add);
        String orderId = Order.newId();
        return ranked(parts, (part, none) -> part.rank())
                .keyBy(part -> keyFirst(part.tableKey()), Types.STRING)
                .process(new StepFunction<>(out -> new KeyCheck(scope, orderId, out)), TypeInformation.of(Seed.class))
                .name("Gather keys")
                .setParallelism(parallelism);
    }

    /** Flink sorts fast only by a string's first few bytes, which the table's name would fill. */
    private static String keyFirst(String tableKey) {
        TableKey parsed = TableKey.parse(tableKey);
        return parsed.key().json() + parsed.table();
    }

    private <T> Optional<DataStream<T>> wholeTopic(String topic, TopicSchema<T> schema) {
        return jobs.topic(topic, TopicReader.stableEnds(job.kafka(), topic), schema);
    }

    private static <T> DataStream<T> present(
            DataStream<Stored> old, SerializableFunction<Stored, @Nullable T> half, Class<T> type) {
        return old.flatMap(
                (stored, out) -> {
                    T value = half.apply(stored);
                    if (value != null) {
                        out.collect(value);
                    }
                },
                TypeInformation.of(type));
    }

    /**
     * Makes each record's rank its timestamp, by which batch mode sorts. That is done ahead of the union, since a step after
     * it would write all records to disk once more.
     */
    private static <T> DataStream<T> ranked(List<DataStream<T>> streams, SerializableTimestampAssigner<T> rank) {
        WatermarkStrategy<T> ranking = WatermarkStrategy.<T>noWatermarks().withTimestampAssigner(rank);
        return streams.stream()
                .<DataStream<T>>map(stream -> stream.assignTimestampsAndWatermarks(ranking))
                .reduce((one, other) -> one.union(other))
                .orElseThrow();
    }
}
