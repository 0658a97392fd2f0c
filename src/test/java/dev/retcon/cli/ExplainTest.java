package dev.retcon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.testkit.Outcome;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExplainTest {
    @TempDir
    Path folder;

    @Test
    void tellsWhatCameOfEachChangeInOrderOfTime() {
        assertThat(explain(life("")))
                .containsExactly(
                        "10,1.jsonl:1,partial,opened a version,{city:Lyon,plan:free}",
                        "20,2.jsonl:1,partial,opened a version; came late,{city:Oslo}",
                        "30,1.jsonl:3,partial,lost a tie on plan,{plan:pro}",
                        "30,2.jsonl:2,partial,opened a version; came late,{plan:max}",
                        "30,2.jsonl:3,partial,changed nothing; repeated an earlier record; came late,{plan:max}",
                        "40,1.jsonl:4,partial,changed nothing,{city:Oslo}",
                        "50,2.jsonl:4,partial,opened a version,{city:null}",
                        "60,2.jsonl:5,delete,ended the key,",
                        "70,2.jsonl:6,delete,changed nothing,",
                        "80,2.jsonl:7,partial,opened a version,{plan:free}");
        assertThat(explain(life(", track: [plan]"), "--columns", "plan"))
                .contains("20,2.jsonl:1,partial,changed its version in place; came late,{}");
        assertThat(explain(life(", new_version: on_event")))
                .contains("40,1.jsonl:4,partial,opened a version,{city:Oslo}");
    }

    @Test
    void tellsWhichRecordGaveEachVersionAValue() {
        assertThat(explain(life(""), "--column", "City"))
                .containsExactly(
                        "10,20,Lyon,10,1.jsonl:1",
                        "20,30,Oslo,20,2.jsonl:1",
                        "30,50,Oslo,20,2.jsonl:1",
                        "50,60,,50,2.jsonl:4",
                        "80,,,,");
        assertThat(explain(life(", track: [plan]"), "--column", "city")).startsWith("10,30,Oslo,20,2.jsonl:1");
        Outcome wrong = life("").preview("--explain", "--key", "a", "--column", "town");
        assertThat(wrong.exitCode()).isEqualTo(2);
        assertThat(wrong.err()).contains("no column town", "city, plan");
    }

    @ParameterizedTest
    @ValueSource(strings = {"table", "jsonl", "csv", "html"})
    void printsNoErasedValue(String format) {
        PreviewFolder files = new PreviewFolder(folder, PreviewFolder.BRIEF)
                .file("{'id':'a','ts':1,'mail':'secret'}", "{'id':'a','ts':'secret'}", "{'id':'a','ts':5,'op':'erase'}")
                .file("{'id':'a','ts':2,'mail':'secret'}", "{'id':'a','ts':6,'mail':'kept'}");
        assertThat(files.preview("--explain", "--key", "a", "--format", format).out())
                .contains("erased the key up to this time", "rejected as bad_time", "kept")
                .doesNotContain("secret");
        assertThat(files.preview("--explain", "--key", "a", "--column", "mail", "--format", format)
                        .out())
                .contains("kept")
                .doesNotContain("secret");
    }

    @Test
    void tellsOfMovesRejectionsAndPreferredSources() throws Exception {
        Path job = Files.writeString(folder.resolve("two.yaml"), """
                name: j
                tables:
                  t:
                    key: [id]
                    inputs:
                      - {topic: crm, source: crm, time: ts, sequence: [lsn], sequence_wins: 1h}
                      - {topic: desk, source: desk, time: ts}
                """);
        Path crm = Files.writeString(folder.resolve("crm.csv"), """
                id,ts,lsn,mail
                a,2025-01-01T10:00:05Z,1,one
                a,2025-01-01T10:00:00Z,2,two
                a,soon,3,three
                b,never,4,four
                """);
        Path desk = Files.writeString(folder.resolve("desk.csv"), "id,ts,mail\na,2025-01-02T00:00:00Z,other\n");
        List<String> lines = Outcome.of(
                        "preview",
                        job.toString(),
                        crm.toString(),
                        desk.toString(),
                        "--topic=crm",
                        "--topic=desk",
                        "--explain",
                        "--key=a",
                        "--format=csv")
                .out()
                .lines()
                .toList();

        assertThat(lines).hasSize(5).first().isEqualTo("time,file,source,change,outcome,fields");
        assertThat(lines.get(1)).contains("crm.csv:2,crm", "lost to a later change of the same time on mail");
        assertThat(lines.get(2))
                .startsWith("2025-01-01T10:00:00")
                .contains("opened a version; was moved to 2025-01-01T10:00:05");
        assertThat(lines.get(3)).contains(",desk,", "lost to a preferred source on mail");
        assertThat(lines.get(4)).contains("crm.csv:4", "rejected as bad_time", "soon");
    }

    @Test
    void listsWhatWaitsUnlessAnEraseHasDroppedIt() throws Exception {
        Path job = Files.writeString(
                folder.resolve("wait.yaml"),
                "{name: j, tables: {t: {key: [id], inputs: [{topic: in, time: ts, future: wait, erase_when: {op: erase}}]}}}");
        Path file = Files.writeString(
                folder.resolve("in.csv"),
                "id,ts,op,plan\na,2025-03-01,,secret\na,2025-01-01,erase,\na,2025-04-01,,next\n");
        assertThat(Outcome.of("preview", job.toString(), file.toString(), "--explain", "--key=a", "--now=2025-02-01")
                        .succeeded()
                        .out())
                .contains("waits until 2025-04-01", "next")
                .doesNotContain("secret");
    }

    @Test
    void creditsAValueToTheSourceThatTheRowHasItFrom() throws Exception {
        assertThat(ofSources(
                        "--column=email",
                        "crm:a,2025-01-01,,a",
                        "support:a,2025-01-02,,b",
                        "billing:a,2025-01-03,,a\na,2025-01-04,,z",
                        "support:a,2025-01-05,delete,"))
                .extracting(line -> line.replaceAll("[^,]*T00[^,]*,|[^,]*/", ""))
                .endsWith("a,0.csv:2,crm", "b,1.csv:2,support", ",a,0.csv:2,crm");
    }

    @Test
    void anEraseDropsWhatWaitsInEarlierFilesOnlyAlsoOfOtherTopics() throws Exception {
        assertThat(String.join(
                        "\n",
                        ofSources(
                                "--now=2025-02-01",
                                "billing:a,2025-03-01,,secret",
                                "crm:a,2025-01-01,erase,",
                                "billing:a,2025-04-01,,next")))
                .contains("waits until 2025-04-01", "next")
                .doesNotContain("secret");
    }

    /** @param files each as its topic, a colon and its rows */
    private List<String> ofSources(String option, String... files) throws Exception {
        String input =
                "{topic: $0, source: $0, time: ts, future: wait, delete_when: {op: delete}, erase_when: {op: erase}}";
        Path job = Files.writeString(
                folder.resolve("three.yaml"),
                "{name: j, tables: {t: {key: [id], inputs: [" + "support, crm, billing".replaceAll("\\w+", input)
                        + "]}}}");
        List<String> call =
                new ArrayList<>(List.of("preview", job.toString(), "--explain", "--key=a", "--format=csv", option));
        for (int i = 0; i < files.length; i++) {
            String[] parts = files[i].split(":", 2);
            call.add(Files.writeString(folder.resolve(i + ".csv"), "id,ts,op,email\n" + parts[1] + "\n")
                    .toString());
            call.add("--topic=" + parts[0]);
        }
        return Outcome.of(call.toArray(String[]::new)).succeeded().out().lines().toList();
    }

    @Test
    void namesTheExtractThatEndedAKey() throws Exception {
        Path job = Files.writeString(
                folder.resolve("nightly.yaml"),
                "{name: j, tables: {t: {key: [id], time_type: number, inputs: [{topic: in, rows: extract}]}}}");
        Path first = Files.writeString(folder.resolve("one.csv"), "id,plan\na,free\nb,free\n");
        Path second = Files.writeString(folder.resolve("two.csv"), "id,plan\nb,free\n");
        assertThat(Outcome.of(
                                "preview",
                                job.toString(),
                                first.toString(),
                                second.toString(),
                                "--taken=1",
                                "--taken=2",
                                "--explain",
                                "--key=a",
                                "--format=csv")
                        .succeeded()
                        .out())
                .contains("one.csv:2,full,opened a version", "two.csv,end,ended the key");
    }

    @Test
    void needsAKey() {
        Outcome wrong = life("").preview("--explain");
        assertThat(wrong.exitCode()).isEqualTo(2);
        assertThat(wrong.err()).contains("--key");
    }

    private PreviewFolder life(String settings) {
        return new PreviewFolder(folder, PreviewFolder.BRIEF + settings)
                .file(
                        "{'id':'a','ts':10,'city':'Lyon','plan':'free'}",
                        "{'id':'b','ts':10,'city':'Rome'}",
                        "{'id':'a','ts':30,'plan':'pro'}",
                        "{'id':'a','ts':40,'city':'Oslo'}")
                .file(
                        "{'id':'a','ts':20,'city':'Oslo'}",
                        "{'id':'a','ts':30,'plan':'max'}",
                        "{'id':'a','ts':30,'plan':'max'}",
                        "{'id':'a','ts':50,'city':null}",
                        "{'id':'a','ts':60,'op':'delete'}",
                        "{'id':'a','ts':70,'op':'delete'}",
                        "{'id':'a','ts':80,'plan':'free'}");
    }

    /** Without the folder and the quotes. */
    private List<String> explain(PreviewFolder files, String... options) {
        List<String> all = new ArrayList<>(List.of("--explain", "--key", "a"));
        all.addAll(List.of(options));
        return files.rows(all.toArray(String[]::new)).stream()
                .map(row -> row.replace(folder + "/", "").replace("\"", ""))
                .toList();
    }
}
