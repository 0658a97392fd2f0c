package dev.retcon.databases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.testkit.TestBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Follows docs/recipes.md from top to bottom. A YAML block is saved under the name in its first line, a shell block is run,
 * and a text block must be part of what the commands above it printed.
 */
class RecipesPageIT {
    private static final Pattern BLOCK = Pattern.compile("(?s)```(\\w+)\n(?:# (\\S+)\n)?(.*?)```");

    @Test
    void eachRecipeDoesWhatItSays(@TempDir Path folder, @TempDir Path database) throws Exception {
        try (PostgresServer server = new PostgresServer(database)) {
            Shell shell = new Shell(folder, server);
            shell.export("KAFKA", TestBroker.shared().address());
            shell.run(ReadmeIT.blocks("sh").get(0), 0);
            saveJob(folder.resolve("job.yaml"), ReadmeIT.blocks("yaml").get(0));
            shell.run(ReadmeIT.blocks("sh").get(1), 0);

            List<String> printed = new ArrayList<>();
            Matcher block = BLOCK.matcher(Files.readString(Path.of("docs/recipes.md")));
            while (block.find()) {
                String text = block.group(3);
                switch (block.group(1)) {
                    case "yaml" -> saveJob(folder.resolve(block.group(2)), text);
                    case "sh" -> printed.add(shell.run(text, text.contains("# exits with 1") ? 1 : 0));
                    default -> assertThat(printed.get(printed.size() - 1)).contains(text.stripTrailing());
                }
            }
            // The page only describes the listing of explain, which has times of arrival, and the warnings of load.
            assertThat(String.join("", printed))
                    .containsPattern("2025-01-06.*came late")
                    .containsPattern("wrong.csv.*undone")
                    .containsPattern("(?i)new field.*plan");
        }
    }

    /** Starting the embedded broker for each command would double the time, and {@link ReadmeIT} does that. */
    private static void saveJob(Path file, String yaml) throws IOException {
        Files.writeString(
                file, "kafka: {bootstrap.servers: '" + TestBroker.shared().address() + "'}\n" + yaml);
    }
}
