package dev.retcon.restart;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.kafka.client.Clients;
import dev.retcon.testkit.Outcome;
import dev.retcon.testkit.TestJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The {@code erase} command, what later tables inherit of it, and what commands print afterwards. */
class EraseIT {
    private static final String PEOPLE = """
              people:
                key: [id]
                columns: {mail: string, seats: long}
                inputs: [{topic: "@NAME.in", time: ts, erase_when: {op: forget}}]
            """;
    private static final String MAILS = """
              mails:
                key: [mail]
                columns: {seats: long}
                inputs: [{topic: "@NAME.in", time: ts}]
            """;

    @TempDir
    private Path folder;

    private TestJob job;

    @Test
    void noCommandPrintsAnErasedValueAndNoLaterTableGetsOne() {
        job = new TestJob(folder, "tables:\n" + PEOPLE);
        job.send(
                person("ada", "2025-01-01", "secret-old", "1"),
                "[" + person("bo", "2025-01-01", "bo@x", "1") + "," + person("ada", "2025-02-01", "secret-new", "2")
                        + "]",
                "[" + person("bo", "2025-03-01", "bo@x", "few") + ","
                        + person("ada", "2025-03-01", "secret-bad", "secret") + "]",
                person("ada", "2099-01-01", "secret-ahead", "3"),
                person("cy", "2025-01-01", "secret-cy", "1"));
        job.runOnce();

        assertThat(out("erase", "--key=ada", "--block", "--write"))
                .contains("1 current row will go or change", "hmac", job.topic("in") + ", until its records expire");
        assertThat(everythingShown("people").replace("secret-cy", ""))
                .contains("bo@x", "few")
                .doesNotContain("secret");

        // The first table never carries the order out, and never reads the record that erases cy.
        job.send("{\"id\":\"cy\",\"ts\":\"2025-06-01\",\"op\":\"forget\",\"mail\":\"secret-cy\"}");
        job.edit("tables:\n" + MAILS + PEOPLE.replace("people:", "folks:").replace(", erase_when: {op: forget}", ""));
        job.runOnce();
        job.send(person("ada", Instant.now().toString(), "secret-again", "4"), person("di", "2025-01-01", "di@x", "1"));
        job.runOnce();
        job.command("rebuild", "--write").succeeded();

        for (String table : List.of("mails", "folks")) {
            assertThat(everythingShown(table)).contains("bo@x", "di@x", "few").doesNotContain("secret");
        }
        assertThat(job.records("rejected")).hasSize(3 + 2);
        assertThat(out("explain", "--table=mails", "--key=secret-new")).doesNotContain("seats");
        assertThat(out("undo", "--topic", job.topic("in"), "--partition=0", "--offsets=0-6"))
                .doesNotContain("secret");
        assertThat(out("status")).contains("Blocked keys:\n  folks: \"ada\"").doesNotContain(": pending");
    }

    @Test
    void aBlockHoldsUntilItIsLiftedAndAReturnIsListed() throws IOException {
        String table = """
                  TABLE:
                    key: [id]
                    time_type: number
                    inputs: [{topic: "@NAME.in", time: ts}]
                """;
        job = new TestJob(folder, "tables:\n" + table.replace("TABLE", "a") + table.replace("TABLE", "b"));
        job.send(person("ada", "1", "first", "1"), person("bo", "1", "first", "1"), person("bo", "9", "second", "1"));
        Path keys = Files.writeString(folder.resolve("keys.csv"), "ada\n");

        assertThat(job.command("erase", "--table=a", "--key=ada", "--write").refused())
                .contains("the same topic by b", "--only");
        out("erase", "--table=a", "--table=b", "--keys=" + keys, "--block", "--write");
        out("erase", "--table=a", "--only", "--key=bo", "--write");
        job.send(person("ada", "20", "blocked", "1"), person("bo", "5", "late", "1"), person("bo", "10", "back", "1"));
        job.runOnce();

        assertThat(job.rows("a.history")).singleElement().asString().contains("back");
        assertThat(job.rows("b.history")).hasSize(4).noneMatch(row -> row.contains("ada"));
        assertThat(out("status")).contains("returned:\n  a: \"bo\"", "Blocked keys:\n  a: \"ada\"\n  b: \"ada\"");
        assertThat(out("erase", "--table=b", "--only", "--key=bo", "--until=5"))
                .contains("0 current rows will go or change, and 1 more may");

        out("erase", "--table=a", "--table=b", "--key=ada", "--unblock", "--write");
        job.send(person("ada", "21", "welcome", "1"));
        job.runOnce();

        assertThat(job.rows("a.history")).hasSize(2).anyMatch(row -> row.contains("welcome"));
        assertThat(out("status")).doesNotContain("Blocked");
        assertThat(out("show", "--table=a", "--changes"))
                .contains("welcome", "back")
                .doesNotContain("first", "second");
    }

    @Test
    void aNewTableIsRefusedWhereTheErasedRecordsCannotBeTold() {
        String hashed = """
                  people:
                    key: [id]
                    inputs:
                      - topic: "@NAME.in"
                        time: ts
                        hmac_key: a secret that is long enough to pass
                        fields: {id: {from: id, apply: [hmac]}}
                """;
        job = new TestJob(folder, "tables:\n" + hashed);
        job.send(person("ada", "2025-01-01", "secret", "1"), person("bo", "2025-01-01", "bo@x", "1"));
        out("erase", "--key=ada", "--write");

        job.edit("tables:\n" + MAILS);
        assertThat(job.command("check").refused()).contains("hmac_key", "Put people back");
        assertThat(job.command("run", "--once").refused()).contains("hmac_key", "Put people back");

        job.edit("tables:\n" + MAILS + hashed);
        job.runOnce();
        job.edit("tables:\n" + MAILS.replace("mails:", "addresses:"));
        job.runOnce();

        assertThat(job.rows("addresses.current")).singleElement().asString().contains("bo@x");
    }

    @Test
    void aTableWithAnotherKeyWaitsUntilAnEraseInATableOfNumbersHasItsTime() {
        String numbers = """
                  people:
                    key: [id]
                    time_type: number
                    inputs: [{topic: "@NAME.in", time: ts}]
                """;
        String byMail = numbers.replace("people:", "mails:").replace("[id]", "[mail]");
        job = new TestJob(folder, "tables:\n" + numbers);
        job.send(person("ada", "9", "secret", "1"), person("bo", "1", "bo@x", "1"));
        long before = System.currentTimeMillis();
        out("erase", "--key=ada", "--write");
        job.send(person("ada", "5", "secret-late", "1"));

        job.edit("tables:\n" + numbers + byMail);
        assertThat(job.command("check").refused()).contains("Run the job once with people");
        assertThat(job.command("run", "--once").refused()).contains("Run the job once with people");

        // A table with the same keys gets the erase as its own, and needs no such run.
        String renamed = numbers.replace("people:", "folks:");
        job.edit("tables:\n" + renamed);
        job.runOnce();

        // The order is carried out, but a change that had arrived before it is still unread.
        try (KafkaProducer<byte[], byte[]> producer = Clients.producer(job.job().kafka())) {
            byte[] unread = person("ada", "12", "secret-unread", "1").getBytes(UTF_8);
            assertThat(producer.send(new ProducerRecord<>(job.topic("in"), 0, before, null, unread)))
                    .succeedsWithin(Duration.ofMinutes(1));
        }
        job.edit("tables:\n" + renamed + byMail);
        assertThat(job.command("check").refused()).contains("Run the job once with folks");
        job.edit("tables:\n" + renamed);
        job.runOnce();

        job.send(person("ada", "11", "secret-later", "1"), person("ada", "13", "back@x", "1"));
        job.edit("tables:\n" + renamed + byMail);
        job.runOnce();

        assertThat(everythingShown("mails")).contains("bo@x", "back@x").doesNotContain("secret");
    }

    private String everythingShown(String table) {
        StringBuilder shown = new StringBuilder();
        for (String view : List.of("--format=html", "--current", "--changes", "--rejected")) {
            Outcome outcome = job.command("show", "--table=" + table, view).succeeded();
            shown.append(outcome.out()).append(outcome.err());
        }
        return shown + out("show", "--table=" + table, "--rejected", "--all", "--format=jsonl");
    }

    private String out(String command, String... arguments) {
        return job.command(command, arguments).succeeded().out();
    }

    private static String person(String id, String time, String mail, String seats) {
        return "{\"id\":\"%s\",\"ts\":\"%s\",\"mail\":\"%s\",\"seats\":\"%s\"}".formatted(id, time, mail, seats);
    }
}
