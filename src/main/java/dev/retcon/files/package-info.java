/** Turns files, as people save them, into records. */
@NullMarked
package dev.retcon.files;

import org.jspecify.annotations.NullMarked;
