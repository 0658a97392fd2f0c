/** The tree of values that a record is read into, whatever its bytes were, and the one spelling of each. */
@NullMarked
package dev.retcon.input.value;

import org.jspecify.annotations.NullMarked;
