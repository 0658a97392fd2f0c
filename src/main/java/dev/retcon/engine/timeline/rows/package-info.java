/** What one change does to its source's row, and how the rows of several sources become the table's. */
@NullMarked
package dev.retcon.engine.timeline.rows;

import org.jspecify.annotations.NullMarked;
