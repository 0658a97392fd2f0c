/** What {@code show} and {@code preview} list: the records of an output, turned back into rows and filtered. */
@NullMarked
package dev.retcon.read;

import org.jspecify.annotations.NullMarked;
