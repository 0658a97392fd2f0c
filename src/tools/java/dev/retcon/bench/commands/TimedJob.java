package dev.retcon.bench.commands;

import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** A job of customers with eight columns and the default outputs, and what each command has cost on it. */
final class TimedJob {
    static final String ALL = "all.csv";
    static final String FEW = "few.csv";

    private static final String HEADER = "id,ts,name,email,phone,city,tier,score\n";

    private static final String JOB_FILE = """
            name: timed
            tables:
              customer:
                key: [id]
                columns: {id: string, name: string, email: string, phone: string, city: string, tier: string, score: long}
                inputs: [{topic: customers, time: ts}]
            """;

    private final Launcher launcher;
    private final Path folder;
    private final int keys;
    private final Random random = new Random(1);
    private final Map<Step, List<Cost>> costs = new EnumMap<>(Step.class);

    /** Every tenth key has two earlier versions, which give an edit and a prune something to do. */
    TimedJob(Launcher launcher, Path parent, int keys) throws IOException {
        this.launcher = launcher;
        this.keys = keys;
        folder = Files.createTempDirectory(parent, "job");
        Files.writeString(folder.resolve("job.yaml"), JOB_FILE);
        List<Integer> ids = new ArrayList<>(IntStream.range(0, keys).boxed().toList());
        Collections.shuffle(ids, random);
        try (BufferedWriter all = Files.newBufferedWriter(folder.resolve(ALL))) {
            all.write(HEADER);
            for (int id : ids) {
                all.write(
                        line(id, "2025-01-15") + (id % 10 == 0 ? line(id, "2024-01-15") + line(id, "2024-06-15") : ""));
            }
        }
    }

    int keys() {
        return keys;
    }

    boolean hasTimed(Step step) {
        return costs.containsKey(step);
    }

    Cost cost(Step step) {
        return Cost.median(Objects.requireNonNull(costs.get(step)));
    }

    /** Takes one turn, and fails if the command did not do its work. */
    Cost time(Step step) throws IOException, InterruptedException {
        prepare(step);
        Launcher.Ending ending = launcher.call(folder, step.arguments);
        if (ending.exitCode() != step.exitCode()
                || linesWith(step.proof, ending) == 0
                || (step == Step.SHOW_CURRENT && linesWith("@example.com", ending) != keys)) {
            throw new IllegalStateException("`retcon " + step.arguments + "` went wrong, with exit code "
                    + ending.exitCode() + ":\n" + StringUtils.right(Files.readString(ending.printed()), 2000));
        }
        costs.computeIfAbsent(step, first -> new ArrayList<>()).add(ending.cost());
        return ending.cost();
    }

    private void prepare(Step step) throws IOException, InterruptedException {
        switch (step) {
            case LOAD_FEW -> {
                String day = LocalDate.of(2025, 2, 1)
                        .plusDays(costs.getOrDefault(step, List.of()).size())
                        .toString();
                Files.writeString(folder.resolve(FEW), HEADER + line(1, day) + line(2, day) + line(3, day));
            }
            case EDIT -> Files.writeString(folder.resolve("job.yaml"), JOB_FILE + "    track_except: [score]\n");
            case PURGE -> launcher.call(folder, Step.ERASE.arguments + " --write");
            default -> {}
        }
    }

    private static long linesWith(String text, Launcher.Ending ending) throws IOException {
        try (Stream<String> lines = Files.lines(ending.printed())) {
            return lines.filter(line -> line.contains(text)).count();
        }
    }

    /** A key's versions differ in their score, and some in their tier. */
    private String line(int id, String day) {
        return "c" + id + "," + day + "T10:00:00Z,Name " + id + ",u" + id + "@example.com,+1555" + (1_000_000 + id)
                + ",City " + id % 500 + (random.nextBoolean() ? ",gold," : ",free,") + random.nextInt(1000) + "\n";
    }
}
