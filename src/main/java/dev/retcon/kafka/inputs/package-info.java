/** Reads the input topics, and the rejections of their records, for the commands. */
@NullMarked
package dev.retcon.kafka.inputs;

import org.jspecify.annotations.NullMarked;
