/**
 * Keeps copies of a job's tables in a {@link dev.retcon.sync.Target}. All is done in <em>rounds</em>: a
 * {@link dev.retcon.sync.Round} reads what a table's topics have gained into a {@link dev.retcon.sync.Stage}, and the target
 * merges that and commits it with the new offsets. Where the offsets cannot be trusted, the round stages the whole topic,
 * and the target also deletes what that lacks.
 */
@NullMarked
package dev.retcon.sync;

import org.jspecify.annotations.NullMarked;
