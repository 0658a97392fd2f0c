/** Applies an input's settings to an event: its key, time, columns and conditions. */
@NullMarked
package dev.retcon.input.mapping;

import org.jspecify.annotations.NullMarked;
