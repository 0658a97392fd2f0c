/** What changes do to their sources' rows when they are folded, and how the rows of several sources become the table's. */
@NullMarked
package dev.retcon.engine.timeline.rows;

import org.jspecify.annotations.NullMarked;
