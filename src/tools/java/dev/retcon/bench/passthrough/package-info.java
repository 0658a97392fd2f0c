/** The contender that only copies records, and so shows what Kafka and Flink cost by themselves. */
@NullMarked
package dev.retcon.bench.passthrough;

import org.jspecify.annotations.NullMarked;
