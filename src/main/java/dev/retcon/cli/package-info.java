/** The commands of bin/retcon, one class each. */
@NullMarked
package dev.retcon.cli;

import org.jspecify.annotations.NullMarked;
