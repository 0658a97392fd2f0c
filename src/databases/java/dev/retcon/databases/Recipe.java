package dev.retcon.databases;

import static org.assertj.core.api.Assertions.assertThat;

import io.debezium.config.Configuration;
import io.debezium.embedded.Transformations;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The manual's recipe for flattened events: the settings of the connector, and the job file that follows them. */
record Recipe(String transforms, String jobFile) {
    private static final Pattern BLOCKS =
            Pattern.compile("(?s)```properties\n([^`]*ExtractNewRecordState[^`]*)```.*?```yaml\n(.*?)```");

    static Recipe read() throws IOException {
        Matcher blocks = BLOCKS.matcher(Files.readString(Path.of("docs", "formats.md")));
        assertThat(blocks.find()).as("a recipe for flattened events").isTrue();
        // Each test's job has a name and a topic of its own.
        String jobFile =
                blocks.group(2).replaceFirst("name: .*\n", "").replaceFirst("topic: [\\w.]+", "topic: '@NAME.in'");
        return new Recipe(blocks.group(1), jobFile);
    }

    List<Event> flatten(List<Event> events) throws IOException {
        try (Transformations chain = new Transformations(Configuration.load(new StringReader(transforms)))) {
            return events.stream()
                    .map(event -> chain.transform(event.record()))
                    .filter(Objects::nonNull)
                    .map(Event::new)
                    .toList();
        }
    }
}
