/** Ends a command that is short of memory or disk with a message, where Java or Kafka would spin or halt in silence. */
@NullMarked
package dev.retcon.local.shortage;

import org.jspecify.annotations.NullMarked;
