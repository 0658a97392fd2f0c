/** The measurements that {@code --also} names. */
@NullMarked
package dev.retcon.bench.extra;

import org.jspecify.annotations.NullMarked;
