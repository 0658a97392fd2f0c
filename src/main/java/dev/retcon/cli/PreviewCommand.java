package dev.retcon.cli;

import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.query.Preview;
import dev.retcon.query.Query;
import java.util.Iterator;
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
        Iterator<String> topics = target.topics(job, files.count()).iterator();
        Query query = view.query(table);
        files.check();
        Preview preview = new Preview(table, query, terminal);
        files.forEach(terminal, file -> {
            String topic = topics.next();
            preview.take(file, topic, files.reader(target.tablesReading(job, topic), topic));
        });
        view.print(preview.listing(), terminal);
        return preview.rejectedAny() ? ExitCode.REJECTED : ExitCode.DONE;
    }
}
