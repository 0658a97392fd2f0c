/** What {@code status} finds out, in words and as JSON. */
@NullMarked
package dev.retcon.cli.status;

import org.jspecify.annotations.NullMarked;
