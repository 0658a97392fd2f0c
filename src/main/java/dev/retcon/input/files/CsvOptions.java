package dev.retcon.input.files;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a user says of CSV files that they cannot show themselves.
 *
 * @param header the names of the cells; empty where the file has a header row
 * @param escape what stands before a quote or separator that is text; null where quotes are doubled
 */
public record CsvOptions(List<String> header, @Nullable Character escape) {
    public static final CsvOptions NONE = new CsvOptions(List.of(), null);
}
