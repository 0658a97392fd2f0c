package dev.retcon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.testkit.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class DemoIT {
    @Test
    @Timeout(120)
    void theLateFileSplitsAVersionAndCorrectsTheLaterOne() {
        String out = Outcome.of("demo").succeeded().out();

        assertThat(out).containsSubsequence("file-1.json", "file-3.json", "file-2.json");
        String afterThree = out.substring(out.indexOf("file-3.json"), out.indexOf("file-2.json"));
        String afterTwo = out.substring(out.indexOf("file-2.json"));
        assertThat(afterThree).containsPattern("Lindqvist +ana@example.com +2025-03-17");
        assertThat(afterTwo)
                .containsPattern("Reyes +ana@example.com +2025-01-06\\S+ +2025-02-10")
                .containsPattern("Reyes +ana.work@example.com +2025-02-10\\S+ +2025-03-17")
                .containsPattern("Lindqvist +ana.work@example.com +2025-03-17")
                .contains("DELETE");
        String afterWrong = out.substring(out.indexOf("=== wrong.json"), out.indexOf("=== retcon undo"));
        String afterUndo = out.substring(out.indexOf("=== retcon undo"));
        assertThat(tables(afterWrong)).contains("test@example.com");
        assertThat(tables(afterUndo)).isEqualTo(tables(afterTwo));
    }

    private static String tables(String step) {
        return step.substring(step.indexOf("History:"), step.indexOf("What this step"));
    }
}
