package dev.retcon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.testkit.Outcome;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OverfullRowTest {
    @TempDir
    Path folder;

    @Test
    void aRowAtTheLimitIsKept() {
        Outcome outcome = preview(fields(1, 0, 5_000), fields(2, 5_000, 10_000)).succeeded();

        assertThat(outcome.out()).contains("\"f9999\":1").doesNotContain("_too_large");
    }

    @Test
    void oneMoreFieldCostsTheRowItsValuesUntilADeleteInAnyOrder() {
        List<String> lines = new ArrayList<>(List.of(
                fields(1, 0, 5_000),
                fields(2, 5_000, 10_001),
                "{'id':'a','ts':3,'f0':null,'f1':null}",
                "{'id':'a','ts':4,'op':'delete'}",
                "{'id':'a','ts':5,'x':1}",
                "{'id':'b','ts':1,'x':1}"));

        Outcome inOrder = preview(lines.toArray(String[]::new));
        Collections.reverse(lines);
        Outcome reversed = preview(lines.toArray(String[]::new));

        assertThat(inOrder.out().lines().skip(1))
                .containsExactly(
                        "{\"id\":\"a\",\"valid_from\":2,\"valid_to\":4,\"is_current\":false,\"_too_large\":true}",
                        "{\"id\":\"a\",\"x\":1,\"valid_from\":5,\"valid_to\":null,\"is_current\":true}",
                        "{\"id\":\"b\",\"x\":1,\"valid_from\":1,\"valid_to\":null,\"is_current\":true}");
        assertThat(inOrder.err()).hasLineCount(1).contains("over_limit", "more than 10000 fields");
        assertThat(reversed.out()).isEqualTo(inOrder.out());
    }

    @Test
    void membersOfObjectsCountToo() {
        Outcome outcome = preview(
                "{'id':'a','ts':1,'o':{" + members(0, 6_000) + "}}",
                "{'id':'a','ts':1,'o':{" + members(6_000, 12_000) + "}}");

        assertThat(outcome.out()).contains("_too_large").doesNotContain("f0");
    }

    /** Each line is a file, and so a batch. */
    private Outcome preview(String... lines) {
        PreviewFolder files = new PreviewFolder(folder, PreviewFolder.BRIEF);
        Stream.of(lines).forEach(files::file);
        return files.preview("--format", "jsonl");
    }

    private static String fields(int time, int from, int to) {
        return "{'id':'a','ts':" + time + "," + members(from, to) + "}";
    }

    private static String members(int from, int to) {
        return IntStream.range(from, to).mapToObj(i -> "'f" + i + "':1").collect(Collectors.joining(","));
    }
}
