package dev.retcon.cli;

import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.files.RecordFiles;
import dev.retcon.query.Preview;
import dev.retcon.query.Query;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(description = "Print the table that files would give, with no Kafka and no Flink.", sortOptions = false)
final class PreviewCommand implements Callable<Integer> {
    @Mixin
    private FileArguments files = new FileArguments();

    @Mixin
    private TopicOptions target = new TopicOptions();

    @Mixin
    private ViewOptions view = new ViewOptions();

    private final Terminal terminal;

    PreviewCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Job job = files.job();
        Table table = target.table(job);
        String topic = target.topic(job);
        Query query = view.query(table);
        files.check();
        RecordFiles reader = files.reader(target.tablesReadingTopic(job), topic);
        Preview preview = new Preview(table, topic, query, terminal);
        files.forEach(terminal, file -> preview.take(file, reader));
        view.print(preview.listing(), terminal);
        return preview.rejectedAny() ? ExitCode.REJECTED : ExitCode.DONE;
    }
}
