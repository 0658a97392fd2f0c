/**
 * Reads and writes the files of Flink's savepoints and checkpoints. Flink has no public API for what Retcon needs of
 * them, so all use of its internal classes for that is kept here. Read this package when Flink is upgraded.
 */
@NullMarked
package dev.retcon.state.savepoint;

import org.jspecify.annotations.NullMarked;
