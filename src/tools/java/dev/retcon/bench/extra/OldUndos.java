package dev.retcon.bench.extra;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import dev.retcon.bench.Contender;
import dev.retcon.bench.InputTopic;
import dev.retcon.bench.Race;
import dev.retcon.bench.Rig;
import dev.retcon.bench.Setup;
import dev.retcon.bench.Trial;
import dev.retcon.bench.launch.RunningJob;
import dev.retcon.bench.report.Finding;
import dev.retcon.bench.report.Report;
import dev.retcon.bench.report.Result;
import dev.retcon.bench.report.Run;
import dev.retcon.bench.workload.Shape;
import dev.retcon.bench.workload.Workload;
import dev.retcon.config.Job;
import dev.retcon.engine.orders.Order;
import dev.retcon.engine.orders.Span;
import dev.retcon.engine.orders.Undo;
import dev.retcon.job.progress.JobProgress;
import dev.retcon.kafka.client.Clients;
import dev.retcon.kafka.client.Topics;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.kafka.orders.OrderLog;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;

/**
 * The cost of a change on {@code wide} after many undos against none, in turns on the same input. Each undo took back
 * one record of that topic, which has expired since, and the job has carried them all out before the clock starts.
 */
public final class OldUndos {
    private static final int UNDOS = 10_000;
    private static final double HIGHEST_COST = 1.2;

    private final Rig rig;
    private final InputTopic input;
    private final List<RecordMetadata> expired = new ArrayList<>();

    private OldUndos(Rig rig, InputTopic input) {
        this.rig = rig;
        this.input = input;
    }

    public static Finding measure(Rig rig, Race race) throws Exception {
        String subject = Report.text("A change on `wide` after %,d undos, against none", UNDOS);
        race.warmUp(Shape.CUSTOMER, List.of(Contender.RETCON));
        Result young = new Result(new ArrayList<>(), List.of());
        Result aged = new Result(new ArrayList<>(), List.of());
        try (InputTopic input = new InputTopic(rig, Workload.WIDE, rig.options().scale())) {
            OldUndos undos = new OldUndos(rig, input);
            undos.sendAndExpire();
            input.sendMeasured();
            for (int turn = 0; turn < rig.options().runs(); turn++) {
                young.runs().add(race.once(Contender.RETCON, input, Setup.STANDARD, read -> {}));
                aged.runs().add(undos.run());
            }
        }
        if (!young.hasFigure() || !aged.hasFigure()) {
            return Finding.wrong(subject);
        }
        double cost = young.median() / aged.median();
        return Finding.judged(
                subject,
                Report.text("%,.0f against %,.0f events/s: %.2f times the cost", aged.median(), young.median(), cost),
                "at most " + HIGHEST_COST,
                cost <= HIGHEST_COST);
    }

    private void sendAndExpire() throws Exception {
        List<Future<RecordMetadata>> sent = new ArrayList<>();
        try (Producer<byte[], byte[]> producer = Clients.producer(rig.broker().settings())) {
            for (int i = 0; i < UNDOS; i++) {
                byte[] wrong = ("{\"id\":\"wrong" + i + "\",\"ts\":0}").getBytes(UTF_8);
                sent.add(producer.send(new ProducerRecord<>(input.name(), wrong, wrong)));
            }
        }
        for (Future<RecordMetadata> place : sent) {
            expired.add(place.get());
        }
        rig.broker().empty(input.name());
    }

    private Run run() throws Exception {
        try (Trial trial = new Trial(rig, Contender.RETCON, input, Setup.STANDARD)) {
            Job job = trial.job();
            String topicId = Topics.all(job).get(input.name());
            OrderLog.append(
                    job, expired.stream().map(record -> undo(record, topicId)).toList());
            try (RunningJob running = trial.start()) {
                await().atMost(RunningJob.PATIENCE)
                        .until(() -> running.commitWithin(RunningJob.PATIENCE) && hasDoneAll(job));
                Run run = trial.run(running);
                Rig.progress("wide: retcon after %,d undos %s", UNDOS, run);
                return run;
            }
        }
    }

    /** It names no key, since the job has never read the record. */
    private static Undo undo(RecordMetadata record, String topicId) {
        long[] offsets = {record.offset(), record.offset()};
        Span span = new Span(
                record.topic(), topicId, record.partition(), offsets, record.timestamp(), record.timestamp(), false);
        return new Undo(
                Order.newId(),
                System.currentTimeMillis(),
                "offset " + record.offset(),
                null,
                null,
                List.of(),
                List.of(span),
                Map.of("customer", List.of()));
    }

    private static boolean hasDoneAll(Job job) {
        return new JobProgress(Commits.readStable(job))
                .orderProgress()
                .filter(progress ->
                        progress.read() >= UNDOS && progress.unfinished().isEmpty())
                .isPresent();
    }
}
