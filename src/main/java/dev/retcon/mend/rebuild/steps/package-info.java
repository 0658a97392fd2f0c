/**
 * The steps of a rebuild, without Flink or Kafka. Whoever runs them only has to sort what passes between them.
 *
 * <pre>
 * OldState -------+ RecordFact              KeyPart            Seed
 * Rereader -------+-----------> RecordJoin ---+-----> KeyCheck -----> Seeder
 * old rejections -+  by record                | by key          by key
 * erases, and the tables that are not rebuilt +
 * </pre>
 *
 * <p>A stored change is <em>replaced</em> if its record can be read again, and otherwise <em>kept</em>. A change is
 * <em>untraced</em> if the job had read its record, and neither stored nor rejected it: it was skipped, undone or erased.
 * So if an edit makes an erase miss a record, that shows as an untraced change which no erase covers any more.
 *
 * <p>The records that pass between the steps hold their changes as bytes, since a large rebuild sorts them on disk.
 */
@NullMarked
package dev.retcon.mend.rebuild.steps;

import org.jspecify.annotations.NullMarked;
