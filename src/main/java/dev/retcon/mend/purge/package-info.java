/**
 * Takes erased and pruned values out of the embedded broker's topics. Every record keeps its offset.
 *
 * <ol>
 *   <li>With the broker up, a {@link Purge} reads the topics and notes the offsets of the records to change.
 *   <li>With the broker down, {@link SegmentFiles} writes each segment that holds one anew, and renames it into place.
 *   <li>The {@link PurgeLedger} then says how far all is purged.
 * </ol>
 *
 * <p>A record that is purged again stays as it is, so after a kill the next purge simply starts over.
 */
@NullMarked
package dev.retcon.mend.purge;

import org.jspecify.annotations.NullMarked;
