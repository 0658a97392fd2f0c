package dev.retcon.job.settings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.kafka.client.TopicFacts;
import dev.retcon.kafka.client.Topics;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.state.Documents;
import dev.retcon.testkit.TestJob;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SettingsSinceIT {
    @Test
    void aNewCommitsTopicDoesNotVouchForWhatOldStateWasReadUnder(@TempDir Path folder) {
        Job job = new TestJob(folder, TestJob.CUSTOMERS).job();
        Table table = job.tables().get(0);
        Map<String, TopicFacts> topics = Topics.prepare(job);

        assertThat(earlier(job, Map.of(), topics)).isEmpty();
        assertThat(earlier(job, Map.of(table.name(), TableSettings.record(table, topics)), topics))
                .isEqualTo(List.of(SettingValues.UNKNOWN));
    }

    private static List<SettingValues> earlier(
            Job job, Map<String, RecordedTable> state, Map<String, TopicFacts> topics) {
        byte[] json = SettingsSince.records(job, state, Commits.readStable(job), topics)
                .get(0)
                .value();
        return Documents.read(json, SettingsSince.class).earlier();
    }
}
