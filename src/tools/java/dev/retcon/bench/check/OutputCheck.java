package dev.retcon.bench.check;

import dev.retcon.bench.Contender;
import dev.retcon.bench.InputTopic;
import dev.retcon.bench.Rig;
import dev.retcon.bench.Setup;
import dev.retcon.bench.extra.AvroRace;
import dev.retcon.bench.passthrough.PassThrough;
import dev.retcon.bench.workload.Shape;
import dev.retcon.config.Job;
import dev.retcon.config.Output;
import dev.retcon.kafka.client.TopicReader;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.flink.util.IOUtils;

/** Tells whether a job's committed output is right: the tables against DuckDB's, or for pass-through the count. */
public final class OutputCheck implements AutoCloseable {
    private final Rig rig;
    private final Contender contender;
    private final Job job;
    private final WrittenTable history;
    private final WrittenTable current;

    public OutputCheck(Rig rig, Contender contender, Job job) throws SQLException {
        this.rig = rig;
        this.contender = contender;
        this.job = job;
        this.history = new WrittenTable(rig.reference(), Shape.of(job), rig.freshName("history"));
        this.current = new WrittenTable(rig.reference(), Shape.of(job), rig.freshName("current"));
    }

    /** Remembers what the topics hold as the rows that every later run starts from, so that they can be emptied. */
    public void keepPreloaded() {
        if (rig.options().check() && contender != Contender.PASS_THROUGH) {
            readTables();
            history.keep();
            current.keep();
        }
    }

    public boolean isWrong(InputTopic input) throws SQLException, IOException {
        if (!rig.options().check()) {
            return false;
        }
        if (contender == Contender.PASS_THROUGH) {
            return differ(PassThrough.recordsFor(job, input), countRecords());
        }
        Reference.Tables expected = rig.expected(input);
        history.rewind();
        current.rewind();
        readTables();
        return differ(expected, new Reference.Tables(history.digest(), current.digest()))
                || Setup.log(job)
                        .map(log -> differ(expected.history(), readLog(log)))
                        .orElse(false);
    }

    @Override
    public void close() throws Exception {
        IOUtils.closeAll(history, current);
    }

    private void readTables() {
        PartitionReaders.of(job.kafka(), Setup.history(job)).forEach(source -> history.apply(source, toJson()));
        PartitionReaders.of(job.kafka(), Setup.current(job)).forEach(source -> current.apply(source, toJson()));
    }

    private Digest readLog(String topic) {
        return PartitionReaders.of(job.kafka(), topic)
                .map(source -> WrittenLog.digest(Shape.of(job), source))
                .reduce(new Digest(0, 0), Digest::and);
    }

    private UnaryOperator<byte[]> toJson() {
        return job.registry() == null ? UnaryOperator.identity() : AvroRace.toJson(rig.registry());
    }

    private long countRecords() {
        return job.tables().get(0).outputs().parallelStream()
                .map(Output::topic)
                .mapToLong(topic -> TopicReader.count(
                        job.kafka(), Map.of(), TopicReader.stableEnds(job.kafka(), topic), Long.MAX_VALUE))
                .sum();
    }

    private boolean differ(Object expected, Object found) {
        boolean differ = !expected.equals(found);
        if (differ) {
            Rig.progress("%s wrote WRONG output: expected %s, found %s", contender, expected, found);
        }
        return differ;
    }
}
