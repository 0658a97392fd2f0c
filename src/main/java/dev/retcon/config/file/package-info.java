/** Reads a job file, and reports every fault that it has with its line. */
@NullMarked
package dev.retcon.config.file;

import org.jspecify.annotations.NullMarked;
