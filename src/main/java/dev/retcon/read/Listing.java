package dev.retcon.read;

import dev.retcon.config.Table;
import dev.retcon.output.Cells;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows that are ready to print. They may lie in a {@link Spool}, so go through them in order.
 *
 * @param table null for rejections, which may be those of several tables
 * @param columns all that any row has, in order
 * @param log the retract log behind a history, where the query asked for it and the table has one. A record
 *     has its cause as a column with the name of that header
 * @param notes what the reader should know about these rows
 */
public record Listing(
        View view,
        @Nullable Table table,
        List<String> columns,
        List<Cells> rows,
        List<Cells> log,
        List<String> notes) {}
