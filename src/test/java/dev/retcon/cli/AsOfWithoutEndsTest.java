package dev.retcon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.testkit.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code --as-of} on a table whose rows have no {@code valid_to}, and so do not show when a key was deleted. */
class AsOfWithoutEndsTest {
    private static final String DELETES = "delete_when: {op: gone}";

    @TempDir
    Path folder;

    @Test
    void aVersionLastsUntilTheNextWhereNothingDeletes() throws IOException {
        assertThat(asOf(3, "is_current: null", "", "k,1,x,", "k,4,y,")
                        .succeeded()
                        .out())
                .isEqualTo("id,v\nk,x\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {DELETES, "truncate_when: {op: gone}", "tombstones: delete", "rows: full, until: end"})
    void aVersionThatIsOverIsRefusedWhereAnInputCanDelete(String setting) throws IOException {
        assertThat(asOf(3, "", setting, "k,1,x,", "k,4,y,").refused()).contains("deleted", "valid_to");
    }

    @Test
    void aDeletedKeyIsNeverListed() throws IOException {
        assertThat(asOf(3, "", DELETES, "k,1,x,", "k,2,,gone").refused()).contains("deleted");
        assertThat(asOf(3, "is_current: null", DELETES, "k,1,x,", "k,2,,gone").refused())
                .contains("deleted");
    }

    @Test
    void aVersionThatIsStillCurrentIsCertain() throws IOException {
        assertThat(asOf(5, "", DELETES, "k,1,x,", "k,2,,gone", "k,4,y,")
                        .succeeded()
                        .out())
                .isEqualTo("id,v\nk,y\n");
    }

    private Outcome asOf(int time, String names, String setting, String... lines) throws IOException {
        Path job = Files.writeString(folder.resolve("job.yaml"), """
                name: j
                tables:
                  t:
                    key: [id]
                    time_type: number
                    names: {valid_to: null, %s}
                    inputs: [{topic: in, time: ts, %s}]
                """.formatted(names, setting));
        Path file = Files.writeString(folder.resolve("in.csv"), "id,ts,v,op\n" + String.join("\n", lines) + "\n");
        return Outcome.of(
                "preview",
                job.toString(),
                file.toString(),
                "--current",
                "--columns=v",
                "--format=csv",
                "--as-of=" + time);
    }
}
