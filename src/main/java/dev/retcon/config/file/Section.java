package dev.retcon.config.file;

import dev.retcon.engine.text.Spelling;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A map of a job file whose names are fixed. Any other name is a fault. */
final class Section {
    /** The kinds of section, and the settings of each. */
    enum Kind {
        JOB(
                "the job",
                "name kafka schema_registry flink target_lag state_dir group_id transactional_id_prefix rejected commits orders"
                        + " accept_input_loss tables"),
        TABLE(
                "a table",
                "key inputs columns time_type track track_except new_version valid_to open_end names lineage"
                        + " max_row_bytes outputs prefer present_in keep_when add_columns keep_first"),
        INPUT(
                "an input",
                "topic format object time time_unit time_zone time_format max_future sequence sequence_wins rows until"
                        + " nulls fields exclude delete_when restore_when erase_when only_when tombstones"
                        + " row null_values hmac_key source include future truncate_when scope pivot until_plus merged_into"),
        FIELD("an entry of fields", "from apply map null_values nulls"),
        PIVOT("pivot", "name value"),
        NEGATION("a negated condition", "not"),
        SEQUENCE("an entry of sequence", "field as"),
        OUTPUT("an output", "topic rows style schema");

        private final String label;
        private final String names;

        Kind(String label, String names) {
            this.label = label;
            this.names = names;
        }

        List<String> names() {
            return List.of(names.split(" "));
        }
    }

    private final Setting self;
    private final Map<String, Setting> entries;
    private final Set<String> misspelled = new HashSet<>();

    Section(Setting self, Kind kind) {
        this.self = self;
        this.entries = self.entries("the settings of " + kind.label + ", as name: value");
        entries.forEach((name, setting) -> {
            if (!kind.names().contains(name)) {
                setting.fault("is not a setting of " + kind.label + ". " + advice(name, kind));
            }
        });
    }

    Setting get(String name) {
        Setting setting = entries.get(name);
        return setting == null ? self.absent(name) : setting;
    }

    /** As {@link #get}, but it is a fault if the setting is missing, unless an earlier fault explains that. */
    Setting require(String name, String meaning) {
        Setting setting = get(name);
        if (!setting.isGiven() && !misspelled.contains(name) && (self.isMap() || !self.isGiven())) {
            setting.fault("is required: " + meaning + ".");
        }
        return setting;
    }

    private String advice(String name, Kind kind) {
        for (Kind other : Kind.values()) {
            if (other.names().contains(name)) {
                return "It belongs to " + other.label + ": check its indentation.";
            }
        }
        String nearest = Spelling.nearest(name, kind.names());
        if (Spelling.isClose(name, nearest)) {
            misspelled.add(nearest);
            return "Did you mean " + nearest + "?";
        }
        return "The nearest is " + nearest + ", of: " + String.join(", ", kind.names()) + ".";
    }
}
