/**
 * Keeps the tables of a job in PostgreSQL. All is done in <em>rounds</em>: a {@link dev.retcon.sync.Round} copies what a topic
 * has gained into a temporary {@link dev.retcon.sync.Stage}, keeps the last record of each row, merges those, and commits with the new
 * offsets. Where the offsets cannot be trusted, the same round stages the whole topic and also deletes what that lacks.
 */
@NullMarked
package dev.retcon.sync;

import org.jspecify.annotations.NullMarked;
