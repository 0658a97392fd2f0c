/**
 * Notices where a job file and its source have drifted apart: fields that are new, names that never come, and inputs
 * that clear each other's columns. It keeps names, times and counts, and never a value.
 */
@NullMarked
package dev.retcon.input.watch;

import org.jspecify.annotations.NullMarked;
