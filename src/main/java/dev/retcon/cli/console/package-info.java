/** A command's streams, and how it ends. */
@NullMarked
package dev.retcon.cli.console;

import org.jspecify.annotations.NullMarked;
