package dev.retcon.config;

import dev.retcon.engine.text.JsonText;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Whether an input's records have had a name that the job file relies on. One that never comes may be a slip, which
 * would cost versions or deletes in silence. It may also just be rare, so this is worth a warning and no more.
 *
 * @param setting the one that holds the name
 * @param nearest of the names that did come, if this one has not
 */
public record NameUse(
        String setting, String name, boolean seen, @Nullable String nearest) {
    /** A warning for each name that none of these uses has seen. */
    public static List<String> warnings(String table, Collection<NameUse> uses) {
        Map<List<String>, NameUse> merged = new LinkedHashMap<>();
        uses.forEach(use -> merged.merge(List.of(use.setting, use.name), use, (one, other) -> one.seen ? one : other));
        return merged.values().stream()
                .filter(use -> !use.seen)
                .map(use -> use.setting + " of the table " + table + " names " + JsonText.quote(use.name)
                        + ", which was not found in any record."
                        + (use.nearest == null ? "" : " The nearest name is " + JsonText.quote(use.nearest) + "."))
                .toList();
    }
}
