/** The arguments and options that several commands share. */
@NullMarked
package dev.retcon.cli.options;

import org.jspecify.annotations.NullMarked;
