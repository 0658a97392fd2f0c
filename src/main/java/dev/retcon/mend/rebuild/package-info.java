/**
 * Derives tables again from their inputs. A batch job makes a new savepoint, and a repair from that writes what differs.
 * The old state is only read, so a rebuild that fails can be run again.
 *
 * <pre>
 * stored changes ---+
 * input records ----+-> by record: RecordJoin -+
 * old rejections ---+                          +-> by key: KeyCheck -> Seeder -> savepoint
 * erases, and the tables that stay ------------+
 * </pre>
 *
 * <p>A stored change is <em>replaced</em> if its record can be read again, and otherwise <em>kept</em>. A change is
 * <em>untraced</em> if the job had read its record, and neither stored nor rejected it: it was skipped, undone or erased.
 * An edit that made an erase miss shows in untraced changes that nothing covers any more.
 *
 * <p>Both keyed steps rely on batch mode, which brings each key's records together and in the order of their timestamps.
 */
@NullMarked
package dev.retcon.mend.rebuild;

import org.jspecify.annotations.NullMarked;
