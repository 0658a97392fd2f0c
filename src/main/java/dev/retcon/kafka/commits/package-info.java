/**
 * The commits topic as a store of JSON documents by key. A job writes them in the same transactions as its output. What
 * they mean is the business of {@code job.commit}, {@code job.settings} and {@code job.progress}.
 */
@NullMarked
package dev.retcon.kafka.commits;

import org.jspecify.annotations.NullMarked;
