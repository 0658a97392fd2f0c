/**
 * Bounds what a key stores. A table's {@link Horizon} is the time from which on it keeps all. Versions that ended by then
 * are never handed on, and the changes up to then are {@link Compaction compacted} as a log is.
 */
@NullMarked
package dev.retcon.engine.timeline.prune;

import org.jspecify.annotations.NullMarked;
