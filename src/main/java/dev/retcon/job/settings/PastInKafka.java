package dev.retcon.job.settings;

import dev.retcon.config.Job;
import dev.retcon.engine.model.InputId;
import dev.retcon.job.progress.JobProgress;
import dev.retcon.kafka.client.TopicHistory;
import dev.retcon.kafka.commits.CommitRecords;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.kafka.orders.OrderLog;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A table's past, as the job's topics tell it. */
record PastInKafka(Job job, String table, Commits commits) implements TablePast {
    @Override
    public boolean isPruned() {
        return OrderLog.read(job).horizons().containsKey(table);
    }

    @Override
    public boolean mayHaveImported(RecordedTable recorded) {
        for (String text : recorded.sources().byInput().keySet()) {
            List<SettingValues> had = settingsOf(InputId.parse(text));
            boolean forgotten = had.contains(SettingValues.UNKNOWN)
                    || (had.isEmpty() && !recorded.inputs().containsKey(text));
            if (forgotten || had.stream().anyMatch(settings -> settings.has("until"))) {
                return true;
            }
        }
        return false;
    }

    @Override
    public boolean hasHadRecords(String topic) {
        return TopicHistory.hasHadRecords(job.kafka(), topic);
    }

    @Override
    public Map<Integer, Long> offsets(InputId input) {
        return new JobProgress(commits).offsets(table, input);
    }

    private List<SettingValues> settingsOf(InputId input) {
        List<SettingValues> had = new ArrayList<>();
        commits.one(CommitRecords.parkedKey(table, input), ParkedInput.class)
                .ifPresent(parked -> had.add(parked.settings()));
        commits.one(CommitRecords.SINCE + input.path(table), SettingsSince.class)
                .ifPresent(since -> {
                    had.add(since.settings());
                    had.addAll(since.earlier());
                });
        return had;
    }
}
