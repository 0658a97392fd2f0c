/** A real Kafka broker of one node, inside this process. */
@NullMarked
package dev.retcon.local.broker;

import org.jspecify.annotations.NullMarked;
