package dev.retcon.config.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every job file that a user might copy is a valid one. */
class ShippedJobFilesTest {
    private static final Pattern YAML_BLOCK = Pattern.compile("(?ms)^ *```ya?ml\\R(.*?)^ *```");
    private static final Pattern TABLES = Pattern.compile("(?m)^tables:");
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w+)}");

    @ParameterizedTest
    @MethodSource("jobFiles")
    void isValid(String yaml) {
        Map<String, String> environment = VARIABLE.matcher(yaml)
                .results()
                .map(variable -> variable.group(1))
                .distinct()
                .collect(Collectors.toMap(name -> name, name -> "value"));
        assertThat(JobFile.parse(yaml, Path.of(""), environment).tables()).isNotEmpty();
    }

    @Test
    void theManualDescribesEverySetting() throws IOException {
        String manual = Files.readString(Path.of("docs/job-file.md"));
        for (Section.Kind kind : Section.Kind.values()) {
            assertThat(kind.names()).allMatch(name -> manual.contains("\n| `" + name + "` |"));
        }
    }

    static List<Named<String>> jobFiles() throws IOException {
        List<Named<String>> found = new ArrayList<>();
        for (Path file : shippedFiles()) {
            if (file.toString().endsWith(".md")) {
                YAML_BLOCK
                        .matcher(Files.readString(file))
                        .results()
                        .forEach(block -> found.add(
                                Named.of(file.toString(), block.group(1).stripIndent())));
            } else if (file.toString().matches(".*\\.ya?ml")) {
                found.add(Named.of(file.toString(), Files.readString(file)));
            }
        }
        found.removeIf(yaml -> !TABLES.matcher(yaml.getPayload()).find());
        return found;
    }

    private static List<Path> shippedFiles() throws IOException {
        List<Path> files = new ArrayList<>();
        try (Stream<Path> top = Files.list(Path.of(""))) {
            top.filter(file -> file.toString().equals("README.md")).forEach(files::add);
        }
        for (String folder : List.of("conf", "docs", "examples")) {
            try (Stream<Path> walk = Files.walk(Path.of(folder), 2)) {
                walk.sorted().forEach(files::add);
            }
        }
        return files;
    }
}
