package dev.retcon.init;

import dev.retcon.engine.text.Names;
import dev.retcon.engine.text.Spelling;
import java.io.File;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The job file that samples suggest. Each object of a CRM or database gets a table, and plain files join one of those. */
public final class JobDraft {
    private static final Pattern DAY_IN_NAME =
            Pattern.compile("(?<!\\d)(\\d{4})[-_]?(0[1-9]|1[0-2])[-_]?(0[1-9]|[12]\\d|3[01])(?!\\d)");

    private final List<TableDraft> tables = new ArrayList<>();
    private final Map<TableDraft, String> tableNames = new HashMap<>();
    private final Map<InputDraft, String> topics = new LinkedHashMap<>();
    private final GivenAnswers answers;
    private final String name;

    /** @throws OpenQuestion if neither the samples nor the answers settle a key, a time or the order of day and month */
    public JobDraft(SampleFiles samples, GivenAnswers answers) {
        this.answers = answers;
        requireKnown("--key", answers.key(), samples);
        requireKnown(
                "--time",
                answers.time().stream()
                        .filter(field -> !field.equals(GivenAnswers.NO_TIME))
                        .toList(),
                samples);
        samples.all().stream().sorted(Comparator.comparing(Sample::isPlain)).forEach(this::add);
        Set<String> taken = new HashSet<>();
        tables.forEach(
                table -> tableNames.put(table, Spell.forTopic(table.lead().subject(), taken)));
        name = Objects.requireNonNullElse(answers.name(), Objects.requireNonNull(tableNames.get(tables.get(0))));
        nameTopics();
    }

    private static void requireKnown(String option, List<String> fields, SampleFiles samples) {
        for (String field : fields) {
            if (samples.all().stream().noneMatch(sample -> sample.find(field).isPresent())) {
                List<String> known = samples.all().stream()
                        .flatMap(sample -> sample.fields().stream())
                        .map(FieldSample::name)
                        .toList();
                throw new OpenQuestion(option + " names " + Spell.forShell(field) + ", which no sample has."
                        + (known.isEmpty()
                                ? ""
                                : " The nearest field is " + Spell.forShell(Spelling.nearest(field, known)) + "."));
            }
        }
    }

    private void add(Sample sample) {
        TableDraft table = tables.stream()
                .filter(each -> sample.isPlain()
                        || Names.alike(each.lead().subject(), sample.kind().object()))
                .filter(each -> sample.isPlain()
                        || each.lead().sample().kind().format() == sample.kind().format())
                .max(Comparator.comparingLong(each -> likeness(sample, each.lead())))
                .orElse(null);
        if (table == null) {
            tables.add(new TableDraft(new InputDraft(sample, answers, null)));
        } else {
            table.add(new InputDraft(sample, answers, table.lead()));
        }
    }

    /** Keys in common count for more than any number of names. */
    private static long likeness(Sample sample, InputDraft lead) {
        boolean sharesKeys = KeyChoice.shared(sample, lead).stream()
                .anyMatch(field ->
                        !Collections.disjoint(field.values(), lead.key().get(0).values()));
        long names = lead.sample().fields().stream()
                .filter(field -> sample.find(field.name()).isPresent())
                .count();
        return names + (sharesKeys ? Integer.MAX_VALUE : 0);
    }

    /** One file can hold several objects of a source, so all inputs of one format share a topic. */
    private void nameTopics() {
        Set<String> taken = new HashSet<>(Set.of("rejected", "commits", "salesforce", "hubspot", "debezium"));
        for (TableDraft table : tables) {
            for (InputDraft input : table.inputs()) {
                String format = input.sample().kind().format().name().toLowerCase(Locale.ROOT);
                topics.put(
                        input,
                        name + "." + (input.sample().isPlain() ? Spell.forTopic(input.subject(), taken) : format));
            }
        }
    }

    /** @param now tells which changes are dated ahead */
    public String text(Instant now) {
        List<String> lines = new ArrayList<>(List.of("# Save this as job.yaml, and load the files with:"));
        loadCommands().forEach(command -> lines.add("#   " + command));
        lines.add("name: " + Spell.forYaml(name));
        lines.add("tables:");
        for (TableDraft table : tables) {
            lines.add("  " + Spell.forYaml(Objects.requireNonNull(tableNames.get(table))) + ":");
            table.settings().forEach(line -> lines.add("    " + line));
            lines.add("    inputs:"
                    + (table.inputs().size() > 1
                            ? " # they share one row; if they are different systems, give each a source"
                            : ""));
            for (InputDraft input : table.inputs()) {
                String topic = Objects.requireNonNull(topics.get(input));
                lines.add("      - topic: " + Spell.forYaml(topic));
                Stream.concat(
                                input.settings(Collections.frequency(topics.values(), topic) > 1, now).stream(),
                                table.mapping(input).stream())
                        .forEach(line -> lines.add("        " + line));
            }
        }
        return String.join("\n", lines);
    }

    private List<String> loadCommands() {
        Map<String, Set<String>> files = new LinkedHashMap<>();
        List<String> extracts = new ArrayList<>();
        topics.forEach((input, topic) -> {
            if (input.isExtract()) {
                input.sample().files().forEach(file -> extracts.add(load(topic, List.of(file)) + taken(file)));
            } else {
                files.computeIfAbsent(topic, first -> new LinkedHashSet<>())
                        .addAll(input.sample().files());
            }
        });
        return Stream.concat(
                        extracts.stream(), files.entrySet().stream().map(each -> load(each.getKey(), each.getValue())))
                .toList();
    }

    private String load(String topic, Collection<String> files) {
        List<String> words = new ArrayList<>(files);
        if (Set.copyOf(topics.values()).size() > 1) {
            words.addAll(List.of("--topic", topic));
        }
        words.addAll(answers.readingOptions());
        return "retcon load job.yaml " + words.stream().map(Spell::forShell).collect(Collectors.joining(" "));
    }

    private static String taken(String file) {
        Matcher day = DAY_IN_NAME.matcher(new File(file).getName());
        return day.find()
                ? " --taken " + day.group(1) + "-" + day.group(2) + "-" + day.group(3)
                : " --taken TIME # when the export was made";
    }
}
