/** The rejected topic, and which of its records are still open. The topic itself is never edited to close one. */
@NullMarked
package dev.retcon.read.rejected;

import org.jspecify.annotations.NullMarked;
