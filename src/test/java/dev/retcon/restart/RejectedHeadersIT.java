package dev.retcon.restart;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.kafka.client.Clients;
import dev.retcon.kafka.client.Topics;
import dev.retcon.testkit.TestBroker;
import dev.retcon.testkit.TestJob;
import java.nio.file.Path;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A record's own headers go with it to the rejected topic. */
class RejectedHeadersIT {
    private static final String TABLE =
            "tables: {t: {key: [id], time_type: number, columns: {v: %s}, inputs: [{topic: \"@NAME.in\", time: ts}]}}";
    private static final byte[] BINARY = {1, (byte) 0xff};

    @Test
    void theJobAndARebuildKeepThemAndShowListsThem(@TempDir Path folder) throws Exception {
        TestJob job = new TestJob(folder, TABLE.formatted("string"));
        Topics.prepareInput(job.job(), job.topic("in"));
        try (var producer = Clients.producer(TestBroker.shared().settings())) {
            for (String value : List.of("{\"ts\":1}", "{\"id\":1,\"ts\":1,\"v\":\"x\"}")) {
                ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(job.topic("in"), value.getBytes(UTF_8));
                record.headers().add("origin", "shop".getBytes(UTF_8)).add("trace", BINARY);
                producer.send(record).get();
            }
        }
        job.runOnce();
        assertThat(job.command("show", "--rejected", "--format", "jsonl").out())
                .hasLineCount(1)
                .contains("\"headers\":{\"origin\":\"shop\",", "\"headers_base64\":{\"trace\":\"Af8=\"}");

        job.edit(TABLE.formatted("long"));
        assertThat(job.command("rebuild", "--write").succeeded().out()).contains("1 new");
        assertThat(job.records("rejected")).hasSize(2).allSatisfy(record -> assertThat(
                        record.headers().lastHeader("trace").value())
                .isEqualTo(BINARY));
    }
}
