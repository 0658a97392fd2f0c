package dev.retcon.rebuild;

import dev.retcon.commit.Ledger;
import dev.retcon.config.Job;
import dev.retcon.job.FlinkOptions;
import dev.retcon.job.Uids;
import dev.retcon.kafka.client.TopicReader;
import dev.retcon.rebuild.Piece.Role;
import dev.retcon.repair.BatchJobs;
import dev.retcon.state.Documents;
import java.io.IOException;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.flink.api.common.eventtime.SerializableTimestampAssigner;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.state.api.OperatorIdentifier;
import org.apache.flink.state.api.OperatorTransformation;
import org.apache.flink.state.api.SavepointWriter;
import org.apache.flink.state.rocksdb.EmbeddedRocksDBStateBackend;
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
    private final DataStream<Piece> findings;
    private final DataStream<Piece> batches;

    /** @param from the old state; null for none */
    SavepointJob(StreamExecutionEnvironment env, Job job, Scope scope, @Nullable String from) throws IOException {
        this.env = env;
        this.job = job;
        this.scope = scope;
        maxParallelism = FlinkOptions.of(job, env.getConfiguration()).get(PipelineOptions.MAX_PARALLELISM);
        jobs = new BatchJobs(env, job);
        DataStream<Piece> all = pieces(from);
        DataStream<Piece> joined = ranked(all.filter(Piece::isForJoin), (piece, none) -> piece.rankInBlock())
                .keyBy(Piece::block, Types.LONG)
                .process(new RecordJoin(scope), Piece.TYPE)
                .name("Join records with stored changes");
        DataStream<Piece> checked = ranked(
                        joined.filter(piece -> piece.role() != Role.REJECTION).union(all.filter(Piece::isSettled)),
                        (piece, none) -> piece.offset())
                .keyBy(Piece::stateKey, Types.STRING)
                .process(new KeyCheck(scope), Piece.TYPE)
                .name("Gather keys");
        findings = only(Role.REJECTION, joined).union(only(Role.MERGED, checked));
        batches = ranked(checked.filter(Piece::isSettled), (piece, none) -> piece.offset());
    }

    /** Returns the accumulators, which {@link Tally} reads. */
    Map<String, Object> run(
            Seeder seeder,
            Ledger ledger,
            long checkpoint,
            String target,
            Consumer<Piece> found,
            Consumer<Map<String, Object>> progress)
            throws Exception {
        DataStream<byte[]> document = env.fromData(
                PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO, new byte[][] {Documents.write(ledger)});
        SavepointWriter.newSavepoint(env, new EmbeddedRocksDBStateBackend(), checkpoint, maxParallelism)
                .withOperator(
                        OperatorIdentifier.forUid(Uids.TIMELINES),
                        OperatorTransformation.bootstrapWith(batches, checkpoint)
                                .keyBy(Piece::stateKey, Types.STRING)
                                .transform(seeder))
                .withOperator(
                        OperatorIdentifier.forUid(Uids.MARKS),
                        OperatorTransformation.bootstrapWith(document, checkpoint)
                                .transform(new LedgerSeeder()))
                .write(target);
        return jobs.collect(findings, "Rebuild " + job.name(), found, progress);
    }

    private DataStream<Piece> pieces(@Nullable String from) throws IOException {
        DataStream<Piece> all = from == null
                ? env.fromData(Piece.TYPE, Piece.NOTHING)
                : jobs.timelines(from, new StoredPieces(scope), Piece.TYPE);
        for (int i = 0; i < scope.logs().size(); i++) {
            Scope.Log log = scope.logs().get(i);
            all = jobs.withTopic(all, log.topic(), log.ends(), new TopicPieces.OfInput(scope, i));
        }
        all = withAllOf(all, job.rejectedTopic(), new TopicPieces.OfRejections(scope));
        return withAllOf(all, job.ordersTopic(), new TopicPieces.OfOrders(scope));
    }

    private DataStream<Piece> withAllOf(DataStream<Piece> others, String topic, TopicPieces schema) {
        return jobs.withTopic(others, topic, TopicReader.stableEnds(job.kafka(), topic), schema);
    }

    private static DataStream<Piece> only(Role role, DataStream<Piece> pieces) {
        return pieces.filter(piece -> piece.role() == role);
    }

    private static DataStream<Piece> ranked(DataStream<Piece> pieces, SerializableTimestampAssigner<Piece> rank) {
        return pieces.assignTimestampsAndWatermarks(
                WatermarkStrategy.<Piece>noWatermarks().withTimestampAssigner(rank));
    }
}
