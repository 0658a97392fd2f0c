package dev.retcon.consumers;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** The code that users will copy. */
public final class Manual {
    private Manual() {}

    /** The SQL under a heading of docs/outputs.md. */
    static List<String> statements(String heading) throws IOException {
        return blocks("docs/outputs.md", heading, "sql").stream()
                .flatMap(block -> Arrays.stream(block.split(";\n")))
                .toList();
    }

    /** The blocks of one language between a heading and the next. */
    public static List<String> blocks(String file, String heading, String language) throws IOException {
        String page = Files.readString(Path.of(file));
        assertThat(page).contains("# " + heading + "\n");
        String section = page.substring(page.indexOf("# " + heading + "\n")).split("\n##", 2)[0];
        return Pattern.compile("(?s)```" + language + "\n(.*?)```")
                .matcher(section)
                .results()
                .map(block -> block.group(1))
                .toList();
    }
}
