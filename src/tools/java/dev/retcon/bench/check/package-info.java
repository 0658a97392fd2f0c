/** Compares what a contender has written with what DuckDB derives from the same events. */
@NullMarked
package dev.retcon.bench.check;

import org.jspecify.annotations.NullMarked;
