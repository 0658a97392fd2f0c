/** The invented events that the contenders are fed, and the order in which they arrive. */
@NullMarked
package dev.retcon.bench.workload;

import org.jspecify.annotations.NullMarked;
