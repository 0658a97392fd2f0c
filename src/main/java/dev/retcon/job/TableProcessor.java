package dev.retcon.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.Table;
import dev.retcon.model.Change;
import dev.retcon.model.Key;
import dev.retcon.model.LogPlace;
import dev.retcon.model.Reason;
import dev.retcon.model.Rejection;
import dev.retcon.output.OutputRecord;
import dev.retcon.output.RejectionWriter;
import dev.retcon.output.Revisions;
import dev.retcon.output.TableWriter;
import dev.retcon.output.Written;
import dev.retcon.timeline.PageStore;
import dev.retcon.timeline.Timeline;
import java.util.List;
import java.util.function.Consumer;
import org.apache.flink.metrics.MetricGroup;

/** Takes one table's batches through its timelines to its output records. */
@SuppressWarnings("NullAway.Init") // The cause is set for each batch.
final class TableProcessor implements Written {
    private final String name;
    private final Timeline timeline;
    private final TableWriter writer;
    private final RejectionWriter rejections;
    private final TableMetrics metrics;
    private final Consumer<OutputRecord> out;
    private LogPlace cause;

    TableProcessor(
            Table table,
            Revisions revisions,
            RejectionWriter rejections,
            MetricGroup operator,
            Consumer<OutputRecord> out) {
        this.name = table.name();
        this.timeline = new Timeline(table.rules());
        this.writer = new TableWriter(table, revisions, this);
        this.rejections = rejections;
        this.metrics = new TableMetrics(operator, table);
        this.out = out;
    }

    void process(Key key, List<Change> batch, PageStore store) {
        cause = batch.get(batch.size() - 1).position().place();
        metrics.count(timeline.apply(store, batch, writer.forKey(key)));
    }

    @Override
    public void record(OutputRecord record) {
        out.accept(record);
    }

    /** No one record is to blame for a row that has grown, so the report points to the batch's last. */
    @Override
    public void tooLarge(Key key, String message) {
        metrics.countTooLarge();
        byte[] keyBytes = key.json().getBytes(UTF_8);
        out.accept(rejections.write(new Rejection(Reason.OVER_LIMIT, message, name, cause, keyBytes, null)));
    }
}
