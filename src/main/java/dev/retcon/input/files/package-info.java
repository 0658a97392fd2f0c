/** Turns files, as people save them, into records. */
@NullMarked
package dev.retcon.input.files;

import org.jspecify.annotations.NullMarked;
