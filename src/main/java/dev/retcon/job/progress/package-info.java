/** What a job reports about itself on the commits topic, which {@code status} and {@code run --once} read. */
@NullMarked
package dev.retcon.job.progress;

import org.jspecify.annotations.NullMarked;
