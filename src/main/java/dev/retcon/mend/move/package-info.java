/** Takes a job from its embedded broker to the user's own Kafka. */
@NullMarked
package dev.retcon.mend.move;

import org.jspecify.annotations.NullMarked;
