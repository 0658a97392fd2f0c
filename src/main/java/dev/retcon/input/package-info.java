/**
 * Turns a record into changes: {@code codec} reads its bytes, {@code format} finds its events, and {@code mapping}
 * applies the job file.
 */
@NullMarked
package dev.retcon.input;

import org.jspecify.annotations.NullMarked;
