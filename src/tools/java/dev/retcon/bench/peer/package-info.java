/** What a team might run in Retcon's place: Flink SQL, or a processor for Kafka Streams. */
@NullMarked
package dev.retcon.bench.peer;

import org.jspecify.annotations.NullMarked;
