package dev.retcon.config;

import dev.retcon.engine.rules.Extras;
import java.util.List;
import java.util.Set;

/** The columns that Retcon adds to a history row, in the order in which it writes them. {@code names} can rename these. */
public enum OwnColumn {
    VALID_FROM("valid_from"),
    VALID_TO("valid_to"),
    IS_CURRENT("is_current"),
    VERSION_ID("version_id"),
    SOURCE("_source"),
    LOADED_AT("_loaded_at"),
    CHANGED("_changed"),
    END_REASON("_end_reason"),
    MERGED_INTO("_merged_into");

    /** Those that a table has only if {@code add_columns} lists them. */
    public static final List<OwnColumn> OPTIONAL = List.of(CHANGED, END_REASON, MERGED_INTO);

    // Retcon's other columns keep their names.
    public static final String TOO_LARGE = "_too_large";
    public static final String ACTION = "_action";
    public static final String IS_UPDATE = "_is_update";
    public static final String REVISION = "_revision";
    public static final String RECORDED_AT = "_recorded_at";

    /** What a retract record adds to its row, in order. */
    public static final List<String> LOG = List.of(ACTION, IS_UPDATE, REVISION, RECORDED_AT);

    public static final Set<String> FIXED_NAMES = Set.of(TOO_LARGE, ACTION, IS_UPDATE, REVISION, RECORDED_AT);

    private final String defaultName;

    OwnColumn(String defaultName) {
        this.defaultName = defaultName;
    }

    /** What the engine must work out for a table that writes these columns. */
    public static Extras extras(Set<OwnColumn> written, Set<String> keepFirst) {
        return new Extras(
                written.contains(CHANGED), written.contains(END_REASON) || written.contains(MERGED_INTO), keepFirst);
    }

    public String defaultName() {
        return defaultName;
    }
}
