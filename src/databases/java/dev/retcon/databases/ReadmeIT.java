package dev.retcon.databases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.consumers.Manual;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the README's way from a CSV file to an SQL query, as it stands there: in a shell, on the embedded broker. */
class ReadmeIT {
    @Test
    void ordersAreJoinedToTheCustomerAsItThenWas(@TempDir Path folder, @TempDir Path database) throws Exception {
        try (PostgresServer server = new PostgresServer(database)) {
            assertThat(new Shell(folder, server).run(String.join("", blocks("sh")), 0))
                    .contains(blocks("text"));
            assertThat(folder.resolve("job.yaml")).hasContent(blocks("yaml").get(0));
        }
    }

    static List<String> blocks(String language) throws IOException {
        return Manual.blocks("README.md", "Your own data", language);
    }
}
