/** Sorts more entries than fit in memory, by ranks that compare as bytes. */
@NullMarked
package dev.retcon.read.sort;

import org.jspecify.annotations.NullMarked;
