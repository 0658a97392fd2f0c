package dev.retcon.files.load;

import dev.retcon.commit.Commits;
import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.input.Decoded;
import dev.retcon.input.RecordDecoder;
import dev.retcon.input.SentColumns;
import dev.retcon.kafka.client.TopicReader;
import dev.retcon.model.Change;
import dev.retcon.model.Key;
import dev.retcon.model.Refusal;
import dev.retcon.model.Rejection;
import dev.retcon.registry.RegistryDown;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.errors.AuthorizationException;

/** Holds what a load has sent against what the inputs that share its row have, whether or not the job has read that yet. */
final class SharedRows implements Decoded {
    /** Of each input's topic, so many records are looked at. */
    private static final int SAMPLE = 5_000;

    private SharedRows() {}

    static List<String> warnings(Job job, Table table, List<SentColumns> loaded) {
        if (loaded.isEmpty()) {
            return List.of();
        }
        List<SentColumns> sent = new ArrayList<>(loaded);
        try {
            SentColumns.sharing(table).forEach(input -> sent.addAll(sample(job, table, input)));
            sent.addAll(Commits.readStable(job).sentColumns(table));
        } catch (AuthorizationException | RegistryDown | Refusal unreadable) {
            // The load is done, and needed neither the other topics nor their schemas. The job will find the same.
            return List.of();
        }
        return SentColumns.warnings(table, sent);
    }

    private static List<SentColumns> sample(Job job, Table table, Input input) {
        RecordDecoder decoder = new RecordDecoder(table, input);
        SharedRows nobody = new SharedRows();
        int[] read = {0};
        TopicReader.scan(job.kafka(), Map.of(), TopicReader.stableEnds(job.kafka(), input.topic()), record -> {
            decoder.decode(TopicReader.inputOf(record), nobody);
            return ++read[0] < SAMPLE;
        });
        return decoder.sentColumns().stream().toList();
    }

    @Override
    public void change(Key key, Change change) {}

    @Override
    public void rejected(Rejection rejection) {}

    @Override
    public void skipped() {}
}
