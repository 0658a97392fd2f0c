package dev.retcon.job;

import dev.retcon.config.Input;
import dev.retcon.config.Table;
import dev.retcon.job.commit.Ledger;
import dev.retcon.kafka.connector.Fetched;
import dev.retcon.kafka.connector.InputSource;
import dev.retcon.kafka.connector.OutputSink;
import dev.retcon.output.OutputRecord;
import dev.retcon.state.savepoint.SavedOperators;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.transformations.TwoInputTransformation;
import org.apache.flink.types.Either;

/**
 * Wires the streaming job.
 *
 * <pre>
 * source -> decode and pack --+
 * source -> decode and pack --+-> keyBy -----> timelines -> marks -> sink
 * orders, and the decoders' closes -> broadcast --^
 * </pre>
 *
 * All that follows {@code keyBy} must stay one chain, or the records of one change could fall into two transactions.
 */
public final class Topology {
    private Topology() {}

    public static void wire(StreamExecutionEnvironment env, Submission submission) {
        env.getConfiguration()
                .getOptional(StateRecoveryOptions.SAVEPOINT_PATH)
                .ifPresent(state -> submission.admission().checkBroker(() -> ledgerAt(state)));
        TypeInformation<OutputRecord> records = TypeInformation.of(OutputRecord.class);
        SubtaskOrders standing = SubtaskOrders.of(submission);
        WaitingTimers waiting = new WaitingTimers(submission);
        DataStream<Either<Fetched, byte[]>> orders = orders(env, submission);
        List<DataStream<Either<Parcel.Changes, Parcel.Ready>>> inputs = new ArrayList<>();
        for (Table table : submission.job().tables()) {
            for (Input input : table.inputs()) {
                var decoded = decoded(env, submission, table, input);
                inputs.add(decoded);
                orders = input.mayClose() ? orders.union(decoded.getSideOutput(DecodeOperator.CLOSE_RECORDS)) : orders;
            }
        }
        SingleOutputStreamOperator<OutputRecord> timelines = inputs.stream()
                .reduce((one, other) -> one.union(other))
                .orElseThrow()
                .keyBy(Parcel::keyOf, Types.STRING)
                .connect(orders.broadcast())
                .transform(
                        "Timelines",
                        records,
                        new BatchingOperator(
                                submission, standing, waiting, new TimelineFunction(submission, standing, waiting)));
        keyFirstInput(timelines);
        timelines
                .uid(Uids.TIMELINES)
                .transform("Marks", records, submission.markOperator())
                .uid(Uids.MARKS)
                .sinkTo(new OutputSink(
                        submission.job(), submission.topics(), submission.admission()::checkBeforeRecovery))
                .name("Outputs")
                .uid(Uids.SINK);
    }

    /** Empty where this client cannot reach the state. The tasks can, and check it too. */
    private static Optional<Ledger> ledgerAt(String state) {
        try {
            return Optional.of(Ledger.join(new SavedOperators(state).unionList(Uids.MARKS, Ledger.descriptor())));
        } catch (IOException outOfReach) {
            return Optional.empty();
        }
    }

    /** Flink gives an operator of two inputs keyed state only if both are keyed, or it is one of Flink's own. */
    @SuppressWarnings("unchecked")
    private static void keyFirstInput(DataStream<OutputRecord> timelines) {
        var step = (TwoInputTransformation<Either<Parcel.Changes, Parcel.Ready>, ?, ?>) timelines.getTransformation();
        step.setStateKeySelectors(Parcel::keyOf, null);
        step.setStateKeyType(Types.STRING);
    }

    private static DataStream<Either<Fetched, byte[]>> orders(StreamExecutionEnvironment env, Submission submission) {
        String topic = submission.job().ordersTopic();
        return env.fromSource(
                        new InputSource(submission.job(), topic, Map.of()), WatermarkStrategy.noWatermarks(), topic)
                .uid(Uids.ORDERS)
                .setParallelism(1)
                .map(Either::<Fetched, byte[]>Left, DecodeOperator.CLOSE_RECORDS.getTypeInfo())
                .name("Orders")
                .uid(Uids.ORDERS + "/wrap")
                .setParallelism(1);
    }

    private static SingleOutputStreamOperator<Either<Parcel.Changes, Parcel.Ready>> decoded(
            StreamExecutionEnvironment env, Submission submission, Table table, Input input) {
        Map<Integer, Long> parked = submission.parked().getOrDefault(input.id().path(table.name()), Map.of());
        return env.fromSource(
                        new InputSource(submission.job(), input.topic(), parked),
                        WatermarkStrategy.noWatermarks(),
                        input.topic())
                .uid(Uids.source(table, input))
                .transform("Decode for " + table.name(), Parcel.TYPE, new DecodeOperator(submission, table, input))
                .uid(Uids.decoder(table, input));
    }
}
