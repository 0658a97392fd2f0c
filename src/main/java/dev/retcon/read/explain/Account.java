package dev.retcon.read.explain;

import dev.retcon.output.Cells;
import java.util.List;

/**
 * An explanation as a table.
 *
 * @param notes what the reader should know about these rows
 */
public record Account(List<String> columns, List<Cells> rows, List<String> notes) {}
