/** The benchmark behind {@code bin/bench}. Its method is in {@code docs/performance.md}. */
@NullMarked
package dev.retcon.bench;

import org.jspecify.annotations.NullMarked;
