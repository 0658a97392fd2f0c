/** Plain Kafka clients: their settings and faults, topics, rights, transactions, and reading a topic to its end. */
@NullMarked
package dev.retcon.kafka.client;

import org.jspecify.annotations.NullMarked;
