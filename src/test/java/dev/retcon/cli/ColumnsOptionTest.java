package dev.retcon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.testkit.Outcome;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ColumnsOptionTest {
    private PreviewFolder files;

    @BeforeEach
    void writeFiles(@TempDir Path folder) {
        files = new PreviewFolder(folder, PreviewFolder.BRIEF)
                .file("{'id':'a','ts':1,'city':'Lyon','first_name':'Ana','plan':'free'}", "{'id':'b','ts':1}")
                .file("{'id':'a','ts':3,'plan':'pro'}")
                .file("{'id':'a','ts':2,'city':'Oslo'}");
    }

    @Test
    void keepsTheKeyAndTheTimesAroundTheColumnsInTheOrderGiven() {
        assertThat(files.preview("--columns", "plan,First Name", "--format", "jsonl", "--as-of", "3", "--key", "a")
                        .succeeded()
                        .out())
                .isEqualTo(
                        "{\"id\":\"a\",\"plan\":\"pro\",\"first_name\":\"Ana\",\"valid_from\":3,\"valid_to\":null,\"is_current\":true}\n");
        assertThat(files.rows("--current", "--columns", "city")).containsExactly("a,Oslo", "b,");
    }

    @ParameterizedTest
    @ValueSource(strings = {"table", "jsonl", "csv", "html"})
    void noFormatPrintsAnotherColumn(String format) {
        assertThat(files.preview("--columns", "plan", "--format", format)
                        .succeeded()
                        .out())
                .contains("free")
                .doesNotContain("Lyon", "Oslo", "city");
        assertThat(files.preview("--columns", "plan", "--changes", "--format", format)
                        .succeeded()
                        .out())
                .contains("free", "INSERT")
                .doesNotContain("Lyon", "Oslo", "city");
    }

    @Test
    void aNameThatNoRowHasIsAWrongCallUnlessOnlySomeRowsAreSeen() {
        Outcome wrong = files.preview("--columns", "plan,plna");
        assertThat(wrong.exitCode()).isEqualTo(2);
        assertThat(wrong.err()).contains("no column plna", "city, first_name, plan");
        assertThat(files.rows("--columns", "plan", "--key", "b")).containsExactly("b,,1,,true");
    }
}
