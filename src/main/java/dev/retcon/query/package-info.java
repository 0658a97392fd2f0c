/** What {@code show} and {@code preview} list: the records of an output, turned back into rows and filtered. */
@NullMarked
package dev.retcon.query;

import org.jspecify.annotations.NullMarked;
