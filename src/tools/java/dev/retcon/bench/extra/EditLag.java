package dev.retcon.bench.extra;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.bench.Rig;
import dev.retcon.bench.Setup;
import dev.retcon.bench.report.Finding;
import dev.retcon.bench.report.Report;
import dev.retcon.bench.report.Run;
import dev.retcon.config.Job;
import dev.retcon.job.progress.JobProgress;
import dev.retcon.job.progress.OrderProgress;
import dev.retcon.kafka.client.Clients;
import dev.retcon.kafka.client.TopicReader;
import dev.retcon.kafka.commits.Commits;
import java.time.Duration;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The lag of live changes while an edit is swept that rewrites every row of a million keys, in the default three outputs. */
public final class EditLag {
    private static final int KEYS = 1_000_000;

    /** About a fifth of the steady rate on {@code wide}. */
    private static final double RATE = 16_000;

    /** The time of the first live change. Each has its own, by which its version is found. */
    private static final int FIRST_TIME = 10;

    private static final String VALID_FROM = "\"valid_from\":";

    private final Job job;
    private final int keys;
    private final double rate;
    private final long began = System.currentTimeMillis();
    private volatile boolean sweeping = true;
    private long firstDue;

    private EditLag(Job job, int keys, double rate) {
        this.job = job;
        this.keys = keys;
        this.rate = rate;
    }

    public static Finding measure(Rig rig) throws Exception {
        int keys = (int) (KEYS * rig.options().scale());
        Nights nights = new Nights(rig, false);
        nights.load(Nights.export(rig, keys, key -> true, key -> 0), 1);
        nights.run(3L * keys);
        Job edited = nights.edit("open_end: 999999999");
        Finding finding = new EditLag(
                        edited, keys, Objects.requireNonNullElse(rig.options().lagRate(), RATE))
                .measure(rig, nights);
        nights.deleteTopics();
        return finding;
    }

    private Finding measure(Rig rig, Nights nights) throws Exception {
        FutureTask<String> run = new FutureTask<>(() -> nights.command("run"));
        Thread running = new Thread(run, "retcon run");
        running.start();
        FutureTask<Integer> sender = new FutureTask<>(this::send);
        StableEnds ends = new StableEnds(rig.broker(), Setup.history(job));
        double seconds;
        int sent;
        try (ends) {
            await(run, progress -> !progress.editing().isEmpty());
            new Thread(sender, "live changes").start();
            await(run, progress -> progress.editing().isEmpty());
            sweeping = false;
            sent = sender.get();
            seconds = (System.nanoTime() - firstDue) / 1e9;
            // Only the job's own checkpoints commit what counts as being in time.
            Thread.sleep(job.targetLag().toMillis());
            running.interrupt();
            run.get();
        }
        long[] lags = lags(sent, ends);
        Lag.Lags found = new Lag.Lags(Run.Ending.FINISHED, lags[sent / 2], lags[(int) (sent * 0.99)]);
        return Finding.judged(
                Report.text("Lag at %,.0f events/s while an edit rewrites %,d keys", rate, keys),
                Report.text("%s; the sweep took %.0f s", found, seconds),
                "at most " + job.targetLag().toSeconds() + " s",
                found.areWithin(job.targetLag()));
    }

    private void await(FutureTask<String> run, Predicate<OrderProgress> reached) throws Exception {
        while (progress().filter(reached).isEmpty()) {
            if (run.isDone()) {
                throw new IllegalStateException("The job has ended: " + run.get());
            }
            Thread.sleep(Duration.ofSeconds(1).toMillis());
        }
    }

    private Optional<OrderProgress> progress() {
        return new JobProgress(Commits.readStable(job)).orderProgress().filter(progress -> progress.run() >= began);
    }

    /** Returns how many it has sent. The step between keys is a prime, so that they lie all over the table. */
    private int send() throws InterruptedException {
        int sent = 0;
        try (Producer<byte[], byte[]> producer = Clients.producer(job.kafka())) {
            firstDue = System.nanoTime();
            while (sweeping) {
                for (; dueAt(sent) <= System.nanoTime(); sent++) {
                    String change = "{\"id\":\"k" + sent * 7919L % keys + "\",\"night\":" + (FIRST_TIME + sent)
                            + ",\"field_0\":\"live " + sent + "\"}";
                    var unused = producer.send(new ProducerRecord<>(Setup.input(job), change.getBytes(UTF_8)));
                }
                TimeUnit.MILLISECONDS.sleep(10);
            }
        }
        return sent;
    }

    private long dueAt(int change) {
        return firstDue + (long) (change * 1e9 / rate);
    }

    /** Sorted, in nanoseconds. */
    private long[] lags(int sent, StableEnds ends) {
        long[] lags = new long[sent];
        Arrays.fill(lags, Long.MAX_VALUE);
        TopicReader.read(job.kafka(), Setup.history(job), record -> {
            String key = new String(record.key(), UTF_8);
            int change =
                    Integer.parseInt(key.substring(key.indexOf(VALID_FROM) + VALID_FROM.length(), key.length() - 1))
                            - FIRST_TIME;
            if (change >= 0) {
                ends.readableAt(record.partition(), record.offset())
                        .ifPresent(seen -> lags[change] = Math.min(lags[change], seen - dueAt(change)));
            }
        });
        Arrays.sort(lags);
        return lags;
    }
}
