/** Starts a contender's job, in this JVM or in another, and tells the clock how far it is. */
@NullMarked
package dev.retcon.bench.launch;

import org.jspecify.annotations.NullMarked;
