/** Turns a record's bytes into a tree of values. */
@NullMarked
package dev.retcon.input.codec;

import org.jspecify.annotations.NullMarked;
