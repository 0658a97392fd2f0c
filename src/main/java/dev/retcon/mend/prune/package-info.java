/** What {@code prune} finds out before it gives its order, and what it clears from the orders topic after. */
@NullMarked
package dev.retcon.mend.prune;

import org.jspecify.annotations.NullMarked;
