package dev.retcon.cli;

import static dev.retcon.cli.PreviewFolder.BRIEF;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FormatsTest {
    @TempDir
    Path folder;

    @Test
    void aTableIsAlignedAndHoldsNoControlCharacter() {
        String number = "1" + "0".repeat(90) + ".5";
        PreviewFolder files = new PreviewFolder(folder, BRIEF)
                .file(
                        "{'id':'東京','ts':1,'a':'x\\ny\\u001b\\u202e'}",
                        "{'id':'b','ts':1,'a':'','z':'" + "long".repeat(50) + "'}",
                        "{'id':'c','ts':1,'z':" + number + "}");

        assertThat(files.preview("--current").out().lines())
                .containsExactly(
                        "id    a                 z",
                        "----  ----------------  " + "-".repeat(93),
                        "b     \"\"                " + "long".repeat(19) + "lon…",
                        "c                       " + number,
                        "東京  x\\ny\\u001b\\u202e");
    }

    @Test
    void csvKeepsFormulasFromRunningAndNullApartFromEmpty() {
        PreviewFolder files = new PreviewFolder(folder, BRIEF)
                .file("{'id':'=1+1','ts':1,'@a':' -2+3','b':-1.50,'c':'','d':'x,\\ny','e':'+47'}", "{'id':'k','ts':1}");

        assertThat(files.preview("--current", "--format", "csv").out())
                .isEqualTo("id,'@a,b,c,d,e\n'=1+1,' -2+3,-1.5,\"\",\"x,\ny\",'+47\nk,,,,,\n");
    }

    @Test
    void rawCsvHasEachValueAsItIs() {
        PreviewFolder files = new PreviewFolder(folder, BRIEF)
                .file("{'id':'=1','ts':1,'@a':'+358 40 1','b':'','c':'x;-y\\r\\u001b'}", "{'id':'k','ts':1}");

        assertThat(files.preview("--current", "--format", "csv", "--raw").out())
                .isEqualTo("id,@a,b,c\n=1,+358 40 1,\"\",\"x;-y\r\u001b\"\nk,,,\n");
        assertThat(files.preview("--raw").err()).contains("--format csv");
    }

    @Test
    void csvAndJsonLinesGiveNoCommandToATerminalOrASpreadsheet() {
        PreviewFolder files = new PreviewFolder(folder, BRIEF)
                .file(
                        "{'id':'k','ts':1,'a':'\\u001b]0;x\\u0007\\u009b\\r','b':'x;=1+1','c':'x; y\\r\\nz','d':'x\\t@y\\n+z'}");

        assertThat(files.preview("--current", "--format", "csv").out())
                .isEqualTo(
                        "id,a,b,c,d\nk,\"\\u001b]0;x\\u0007\\u009b\\u000d\",\"x;'=1+1\",\"x; y\r\nz\",\"x\t'@y\n'+z\"\n");
        assertThat(files.preview("--current", "--format", "jsonl").out()).contains("\\u001b]0;x\\u0007\\u009b\\r");
    }

    @Test
    void jsonLinesAreTheRowsAsWritten() {
        String row = "{'id':'k','a':[1,{'b':null}],'n':12345678901234567890.000000000000000001,'s':'é\\n\\''";
        PreviewFolder files = new PreviewFolder(folder, BRIEF).file(row + ",'ts':1}");

        assertThat(files.preview("--current", "--format", "jsonl").out()).isEqualTo(row.replace('\'', '"') + "}\n");
    }

    @Test
    void aPageEscapesEverything() {
        String markup = "<script>\\'&";
        PreviewFolder files = new PreviewFolder(folder, BRIEF)
                .file("{'id':'" + markup + "','ts':1,'" + markup + "':'" + markup.repeat(20) + "'}")
                .file("{'id':'" + markup + "','ts':1,'" + markup + "':'" + markup + "'}", "{'x':'" + markup + "'}");

        for (String view : new String[] {"--table=t", "--current", "--changes", "--rejected"}) {
            assertThat(files.preview(view, "--format", "html").out())
                    .contains("&lt;script&gt;")
                    .doesNotContain("<script", "src=", "href=")
                    .endsWith("</html>\n");
        }
    }

    @Test
    void aPageTellsLateEventsFromThoseInOrder() {
        PreviewFolder files = new PreviewFolder(folder, BRIEF + ", track_except: [seen]")
                .file("{'id':'k','ts':10,'a':'old','b':1}")
                .file("{'id':'k','ts':11,'seen':1}")
                .file("{'id':'k','ts':30,'b':2}");
        assertThat(page(files)).contains("1 key, 2 versions, 0 corrections", "\"changed\"><span class=\"value\">2<");

        files.file("{'id':'k','ts':20,'a':'new'}");
        assertThat(page(files)).contains("left:41.00%;width:41.00%");
        assertThat(page(files).replaceAll("<[^>]+>", ""))
                .contains(
                        "1 key, 3 versions, 1 correction",
                        "The version from 10 changed: end 30 → 20\n",
                        "The version from 20 was put in.",
                        "Cause: late_change\n",
                        "The version from 30 changed: a old → new\n");
    }

    @Test
    void aPageShowsNoErasedValueThoughTheLogStillHoldsIt() {
        PreviewFolder files = new PreviewFolder(folder, BRIEF)
                .file("{'id':'k','ts':10,'a':'secret'}")
                .file("{'id':'k','ts':10,'a':'secret too'}");
        assertThat(page(files)).contains("secret");

        files.file("{'id':'k','ts':20,'op':'erase'}");
        assertThat(page(files)).contains("Erased at").doesNotContain("secret");
    }

    @Test
    void aPreviewShowsNoRejectionOfAnErasedKey() {
        PreviewFolder files = new PreviewFolder(folder, BRIEF)
                .file("{'id':'k','ts':'secret time','a':'secret'}", "{'id':'other','ts':'never','a':'public'}");
        assertThat(files.preview("--rejected", "--format", "jsonl").out()).contains("secret time", "public");

        files.file("{'id':'k','ts':20,'op':'erase'}", "{'id':'k','ts':'secret too'}");
        assertThat(files.preview("--rejected", "--format", "jsonl").out().lines())
                .satisfiesExactly(
                        before -> assertThat(before)
                                .contains("bad_time", "has been erased")
                                .doesNotContain("secret"),
                        other -> assertThat(other).contains("public"),
                        after -> assertThat(after)
                                .contains("bad_time", "has been erased")
                                .doesNotContain("secret"));
    }

    @Test
    void aPageOfManyKeysListsTheFirst() {
        PreviewFolder files = new PreviewFolder(folder, BRIEF)
                .file(IntStream.range(1000, 1301)
                        .mapToObj(id -> "{'id':'k" + id + "','ts':1}")
                        .toArray(String[]::new));
        assertThat(page(files))
                .contains("301 keys, 301 versions", "first 300 keys", "--key", "k1299")
                .doesNotContain("k1300");
    }

    private static String page(PreviewFolder files) {
        return files.preview("--format", "html").succeeded().out();
    }
}
