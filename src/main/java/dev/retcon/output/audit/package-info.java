/**
 * The second time axis: when each row of a history was known, as its retract log tells. Such times are microseconds since
 * 1970. They are the records' {@code _revision}, which follows the clock but never repeats or goes back within a key.
 */
@NullMarked
package dev.retcon.output.audit;

import org.jspecify.annotations.NullMarked;
