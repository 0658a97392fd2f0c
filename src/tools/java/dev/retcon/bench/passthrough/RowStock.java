package dev.retcon.bench.passthrough;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.bench.Setup;
import dev.retcon.bench.workload.Attribute;
import dev.retcon.bench.workload.Customers;
import dev.retcon.bench.workload.Event;
import dev.retcon.config.Job;
import dev.retcon.output.OutputRecord;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;

/**
 * The rows that {@link PassThrough} writes, made ahead of time. They have the size of Retcon's, and there are too many
 * for one to come twice in a producer's batch, so they also compress as Retcon's do.
 */
final class RowStock {
    private static final int CUSTOMERS = 4096;
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'").withZone(ZoneOffset.UTC);

    private RowStock() {}

    static List<OutputRecord> of(Job job) {
        SplittableRandom random = new SplittableRandom(1);
        List<OutputRecord> rows = new ArrayList<>();
        for (int i = 0; i < CUSTOMERS; i++) {
            int customer = random.nextInt(400_000);
            String id = "{\"id\":\"" + Customers.id(customer) + "\"";
            String before = columns(customer, -1);
            String after = columns(customer, random.nextInt(Attribute.ALL.size()));
            String since = time(random.nextInt(400_000));
            String now = time(400_000 + i);
            rows.add(version(job, id, before, since, now + ",\"is_current\":false", random));
            rows.add(version(job, id, after, now, "null,\"is_current\":true", random));
            rows.add(new OutputRecord(Setup.current(job), object(id), object(id), object(id + after), Map.of()));
        }
        return List.copyOf(rows);
    }

    private static OutputRecord version(
            Job job, String id, String columns, String from, String end, SplittableRandom random) {
        String validFrom = ",\"valid_from\":" + from;
        String versionId = ",\"version_id\":\"%016x%016x\"".formatted(random.nextLong(), random.nextLong());
        byte[] value = object(id + columns + validFrom + ",\"valid_to\":" + end + versionId);
        return new OutputRecord(Setup.history(job), object(id), object(id + validFrom), value, Map.of());
    }

    private static String columns(int customer, int changed) {
        return Attribute.ALL.stream()
                .map(attribute -> ",\"%s\":\"%s\""
                        .formatted(
                                attribute.column(), attribute.value(customer, attribute.ordinal() == changed ? 1 : 0)))
                .collect(Collectors.joining());
    }

    private static String time(int event) {
        return '"' + TIME.format(Instant.ofEpochMilli(Event.timeOf(event))) + '"';
    }

    private static byte[] object(String unclosed) {
        return (unclosed + "}").getBytes(UTF_8);
    }
}
