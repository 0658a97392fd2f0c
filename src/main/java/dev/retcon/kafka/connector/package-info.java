/** Flink's Kafka source and sink, wrapped so that neither loses anything unnoticed. The connector's internal types stay here. */
@NullMarked
package dev.retcon.kafka.connector;

import org.jspecify.annotations.NullMarked;
