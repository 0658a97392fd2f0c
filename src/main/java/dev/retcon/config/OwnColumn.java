package dev.retcon.config;

import java.util.List;
import java.util.Set;

/** The columns that Retcon adds to a history row, in the order in which it writes them. {@code names} can rename these. */
public enum OwnColumn {
    VALID_FROM("valid_from"),
    VALID_TO("valid_to"),
    IS_CURRENT("is_current"),
    VERSION_ID("version_id"),
    SOURCE("_source"),
    LOADED_AT("_loaded_at");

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

    public String defaultName() {
        return defaultName;
    }
}
