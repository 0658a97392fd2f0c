/**
 * PostgreSQL as the target of a sync. Records are copied into a temporary table, and merged from there with SQL. All tables
 * of a round commit in one transaction, with their offsets.
 */
@NullMarked
package dev.retcon.sync.postgres;

import org.jspecify.annotations.NullMarked;
