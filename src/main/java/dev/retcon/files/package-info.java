/** Turns files, as people save them, into records, and sends those to a topic. */
@NullMarked
package dev.retcon.files;

import org.jspecify.annotations.NullMarked;
