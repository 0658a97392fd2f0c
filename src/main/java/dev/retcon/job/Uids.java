package dev.retcon.job;

import dev.retcon.config.Input;
import dev.retcon.config.Table;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;

/** The names under which operators find their state in a savepoint. They never change. */
public final class Uids {
    public static final String TIMELINES = "timelines";
    public static final String MARKS = "marks";

    static final String ORDERS = "orders";
    static final String SINK = "sink";

    private Uids() {}

    /** The union state of {@link #TIMELINES} with each subtask's last revision. */
    public static ListStateDescriptor<Long> revisions() {
        return new ListStateDescriptor<>("revision", LongSerializer.INSTANCE);
    }

    /** The union state of {@link #TIMELINES} with how far each subtask is with the orders, as {@link SubtaskOrders} writes it. */
    static ListStateDescriptor<byte[]> standings() {
        return new ListStateDescriptor<>("orders", BytePrimitiveArraySerializer.INSTANCE);
    }

    /** The union state of {@link #TIMELINES} with the truncates and extracts, as {@code CloseFormat} has them. */
    public static ListStateDescriptor<byte[]> closes() {
        return new ListStateDescriptor<>("closes", BytePrimitiveArraySerializer.INSTANCE);
    }

    /** The union state of {@link #TIMELINES} with the compaction that each subtask owes, as {@link StateCompactor} writes it. */
    static ListStateDescriptor<byte[]> compaction() {
        return new ListStateDescriptor<>("compaction", BytePrimitiveArraySerializer.INSTANCE);
    }

    /** The union state of {@link #TIMELINES} with each subtask's {@code SavedEditions}. */
    public static ListStateDescriptor<byte[]> editions() {
        return new ListStateDescriptor<>("editions", BytePrimitiveArraySerializer.INSTANCE);
    }

    /** A new input has a new name, so it is read from the start. */
    public static String source(Table table, Input input) {
        return "source/" + input.id().path(table.name());
    }

    static String decoder(Table table, Input input) {
        return source(table, input) + "/decode";
    }
}
