/**
 * Apache Iceberg as the target of a sync. Some engines read no delete files, so a change rewrites the files that hold its
 * rows. Files are sorted by key and are of two kinds. <em>Open</em> files hold the rows that an ordinary change replaces:
 * open versions and current rows. <em>Closed</em> files hold the rest, and such a change only adds to them.
 *
 * <p>A round sorts its records in an {@code IcebergStage}. {@code FileChoice} finds the files that they concern,
 * {@code RowMerge} merges those with the records into new files, and {@code Exchange} commits those in their place.
 */
@NullMarked
package dev.retcon.sync.iceberg;

import org.jspecify.annotations.NullMarked;
