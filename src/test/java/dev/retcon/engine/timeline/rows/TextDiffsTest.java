package dev.retcon.engine.timeline.rows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.retcon.engine.text.Sha256;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class TextDiffsTest {
    static List<Arguments> readings() {
        return List.of(
                arguments("a\nb", "@@ -2,1 +2,1 @@\n-b\n+c", "a\nc"),
                arguments("a\r\nb\r\n", "@@ -2,1 +2,1 @@\n-b\n+c", "a\r\nc\r\n"),
                arguments("a\nb\n", "@@ -1,3 +1,3 @@\n a\n-b\n+c\n ", "a\nc\n"),
                arguments("a\nc", "@@ -2,0 +2,1 @@\n+b", "a\nb\nc"),
                arguments("a\nc", "@@ -1,0 +2,1 @@\n+b", "a\nb\nc"));
    }

    @ParameterizedTest
    @MethodSource("readings")
    void theHashPicksTheReadingAndARepeatChangesNothing(String base, String hunk, String result) {
        String diff = diff(hunk, result);
        assertThat(TextDiffs.apply(base, diff)).contains(result);
        assertThat(TextDiffs.apply(result, diff)).contains(result);
    }

    @Test
    void anotherBaseGivesNothing() {
        String diff = diff("@@ -2,1 +2,1 @@\n-b\n+c", "a\nc");
        assertThat(TextDiffs.apply("x\nb", diff)).isEmpty();
        assertThat(TextDiffs.apply("", diff)).isEmpty();
    }

    private static String diff(String hunk, String result) {
        return "--- \n+++ " + Sha256.hex(result) + "\n" + hunk;
    }
}
