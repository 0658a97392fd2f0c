/**
 * Derives tables again from their inputs. A batch job makes a new savepoint, and a repair from that writes what differs.
 * The old state is only read, so a rebuild that fails can be run again.
 *
 * <p>This package has what needs Flink or Kafka. What becomes of each record and key is decided in {@link
 * dev.retcon.mend.rebuild.steps}.
 */
@NullMarked
package dev.retcon.mend.rebuild;

import org.jspecify.annotations.NullMarked;
