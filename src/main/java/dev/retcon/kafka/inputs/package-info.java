/** Reads the input topics for the commands. */
@NullMarked
package dev.retcon.kafka.inputs;

import org.jspecify.annotations.NullMarked;
