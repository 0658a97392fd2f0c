/** Reads and writes the orders topic. */
@NullMarked
package dev.retcon.kafka.orders;

import org.jspecify.annotations.NullMarked;
