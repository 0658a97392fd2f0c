/** A table's settings, as far as they decide what its versions are. */
@NullMarked
package dev.retcon.engine.rules;

import org.jspecify.annotations.NullMarked;
