package dev.retcon.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.retcon.reference.RandomSettings;
import dev.retcon.reference.Settings;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;

/** Edits of a table's settings, after which the same events are still good. */
final class Edits {
    private static final String SPARE = ".spare";

    private Edits() {}

    static Settings any(Settings settings, Random random) {
        return switch (random.nextInt(9)) {
            case 0 -> withRankToggled(settings);
            case 1, 2, 3 -> withOtherInput(settings, random);
            case 4 -> withSpareInput(settings);
            case 5 ->
                edited(
                        settings,
                        table -> table.put("lineage", !table.path("lineage").asBoolean()));
            case 6 -> withColumnToggled(settings, "tags", "json");
            default -> RandomSettings.withOtherRules(settings, random);
        };
    }

    /** With the column that rejects some events, or without it again. */
    static Settings withRankToggled(Settings settings) {
        return withColumnToggled(settings, ExpectedTable.RANK, "long");
    }

    /** A new column needs a restart, and one that is removed a rebuild. A table without declared columns stays as it is. */
    static Settings withColumnToggled(Settings settings, String column, String type) {
        return edited(settings, table -> {
            if (table.get("columns") instanceof ObjectNode columns && columns.remove(column) == null) {
                columns.put(column, type);
            }
        });
    }

    /** One input reads nulls or rows in another way, which holds only for the records that it reads from then on. */
    static Settings withOtherInput(Settings settings, Random random) {
        return edited(settings, table -> {
            ObjectNode input = (ObjectNode)
                    table.path("inputs").get(random.nextInt(table.path("inputs").size()));
            if (isOrdinary(input) && !input.has("until")) {
                input.remove(List.of("rows", "nulls"));
                switch (random.nextInt(3)) {
                    case 0 -> input.put("rows", "full");
                    case 1 -> input.put("nulls", "ignore");
                    default -> {}
                }
            }
        });
    }

    /** With one more input, a twin of the ordinary one whose topic is first by name. */
    static Settings withSpareInput(Settings settings) {
        if (settings.topics().stream().anyMatch(topic -> topic.endsWith(SPARE))) {
            return settings;
        }
        return edited(settings, table -> settings.topics().stream()
                .sorted()
                .filter(topic -> isOrdinary(settings.inputOf(topic)))
                .findFirst()
                .ifPresent(topic -> table.withArray("inputs")
                        .add(settings.inputOf(topic).<ObjectNode>deepCopy().put("topic", topic + SPARE))));
    }

    /** For drawing events. One that sends this end would be rejected by a table with another. */
    static Settings withoutOpenEnd(Settings settings) {
        return edited(settings, table -> table.remove("open_end"));
    }

    /** Whether it reads plain JSON that is no extract. */
    static boolean isOrdinary(JsonNode input) {
        return !input.has("format") && !input.path("rows").asText().equals("extract");
    }

    private static Settings edited(Settings settings, Consumer<ObjectNode> edit) {
        ObjectNode table = settings.table().deepCopy();
        edit.accept(table);
        return new Settings(table);
    }
}
