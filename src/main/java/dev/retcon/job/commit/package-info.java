/**
 * Keeps the state and the outputs in step. Retcon writes only differences, so it may go on only from the state that wrote
 * what the topics hold. Flink alone does not ensure that: its sink only logs a commit that failed, and nothing ties a
 * savepoint to the topics.
 *
 * <ol>
 *   <li>{@link MarkOperator} puts a random {@link Mark} into each transaction that holds anything. The mark goes to the
 *       commits topic, and into the {@link Ledger} of the checkpoint that commits the transaction.
 *   <li>At each start, the sink first commits what the checkpoint had left open. {@link Admission} then compares the
 *       ledger's marks with the topic's. They are equal only if no transaction was lost and none came later.
 *   <li>The ledger also holds the settings that the outputs were written under. The package {@code job.settings} decides
 *       whether the job file still fits them. The timelines apply an edit by their own {@link SavedEditions}.
 *   <li>A repair cannot change saved state. It makes the outputs agree with it, writes the ledger's marks back to the topic,
 *       and leaves a {@link RepairNote} with the new settings. The job's next checkpoint takes the note over.
 * </ol>
 */
@NullMarked
package dev.retcon.job.commit;

import org.jspecify.annotations.NullMarked;
