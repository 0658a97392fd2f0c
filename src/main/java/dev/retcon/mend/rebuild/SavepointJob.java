package dev.retcon.mend.rebuild;

import dev.retcon.config.Job;
import dev.retcon.job.FlinkOptions;
import dev.retcon.kafka.client.TopicReader;
import dev.retcon.mend.rebuild.Piece.Role;
import dev.retcon.mend.repair.BatchJobs;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.flink.api.common.eventtime.SerializableTimestampAssigner;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.FilterFunction;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;

/** The batch job that makes a rebuild's savepoint. The package's description draws it. */
final class SavepointJob {
    private final StreamExecutionEnvironment env;
    private final Job job;
    private final Scope scope;
    private final int maxParallelism;
    private final BatchJobs jobs;
    private final int parallelism;

    SavepointJob(StreamExecutionEnvironment env, Job job, Scope scope) {
        this.env = env;
        this.job = job;
        this.scope = scope;
        maxParallelism = FlinkOptions.of(job, env.getConfiguration()).get(PipelineOptions.MAX_PARALLELISM);
        jobs = new BatchJobs(env, job);
        env.getConfig().enableObjectReuse();
        // Batch mode's own backend forgets each key when the next one comes.
        env.configure(new Configuration()
                .set(ExecutionOptions.USE_BATCH_STATE_BACKEND, false)
                .set(StateBackendOptions.STATE_BACKEND, "rocksdb"));
        // Left to itself, the batch scheduler shares keys out by their bytes, and not by their key groups.
        parallelism = Math.min(env.getParallelism(), maxParallelism);
    }

    /** @param from the old state; null for none */
    Counts run(
            @Nullable String from,
            Seeder seeder,
            NewSavepoint savepoint,
            Consumer<Piece> found,
            Consumer<Counts> progress)
            throws Exception {
        List<DataStream<Piece>> sources = sources(from);
        DataStream<Piece> joined = ranked(sources, Piece::isForJoin, (piece, none) -> piece.rankInBlock())
                .keyBy(Piece::block, Types.LONG)
                .process(new RecordJoin(scope), Piece.TYPE)
                .name("Join records with stored changes")
                .setParallelism(parallelism);
        DataStream<Piece> checked = ranked(
                        List.of(joined), piece -> piece.role() != Role.REJECTION, (piece, none) -> piece.offset())
                .union(ranked(sources, Piece::isSettled, (piece, none) -> piece.offset()))
                .keyBy(Piece::stateKey, Types.STRING)
                .process(new KeyCheck(scope), Piece.TYPE)
                .name("Gather keys")
                .setParallelism(parallelism);
        DataStream<Piece> saved = ranked(List.of(checked), Piece::isSettled, (piece, none) -> piece.offset())
                .keyBy(Piece::stateKey, Types.STRING)
                .transform("Write timelines", Piece.TYPE, savepoint.operator(seeder))
                .setParallelism(parallelism)
                .setMaxParallelism(maxParallelism);
        Map<String, Object> counts = jobs.collect(
                saved.union(only(Role.REJECTION, joined), only(Role.MERGED, checked), only(Role.UNRECORDED, checked)),
                "Rebuild " + job.name(),
                piece -> {
                    if (piece.role() == Role.SAVED) {
                        savepoint.add(piece);
                    } else {
                        found.accept(piece);
                    }
                },
                soFar -> progress.accept(new Counts(soFar)));
        savepoint.complete(parallelism, maxParallelism);
        return new Counts(counts);
    }

    private List<DataStream<Piece>> sources(@Nullable String from) throws IOException {
        List<DataStream<Piece>> sources = new ArrayList<>();
        sources.add(
                from == null
                        ? env.fromData(Piece.TYPE, Piece.NOTHING)
                        : jobs.timelines(from, new StoredPieces(scope), Piece.TYPE));
        for (int i = 0; i < scope.logs().size(); i++) {
            Scope.Log log = scope.logs().get(i);
            jobs.topic(log.topic(), log.ends(), new TopicPieces.OfInput(scope, i))
                    .ifPresent(sources::add);
        }
        Map.of(
                        job.rejectedTopic(),
                        new TopicPieces.OfRejections(scope),
                        job.ordersTopic(),
                        new TopicPieces.OfOrders(scope))
                .forEach((topic, schema) -> jobs.topic(topic, TopicReader.stableEnds(job.kafka(), topic), schema)
                        .ifPresent(sources::add));
        return sources;
    }

    private static DataStream<Piece> only(Role role, DataStream<Piece> pieces) {
        return pieces.filter(piece -> piece.role() == role);
    }

    /** Each stream is ranked ahead of the union, after which a step of its own would write all pieces to disk once more. */
    private static DataStream<Piece> ranked(
            List<DataStream<Piece>> streams, FilterFunction<Piece> wanted, SerializableTimestampAssigner<Piece> rank) {
        WatermarkStrategy<Piece> ranking =
                WatermarkStrategy.<Piece>noWatermarks().withTimestampAssigner(rank);
        return streams.stream()
                .<DataStream<Piece>>map(pieces -> pieces.filter(wanted).assignTimestampsAndWatermarks(ranking))
                .reduce((one, other) -> one.union(other))
                .orElseThrow();
    }
}
