/** Sends the records of files to an input topic, and closes the extracts that they make up. */
@NullMarked
package dev.retcon.load;

import org.jspecify.annotations.NullMarked;
