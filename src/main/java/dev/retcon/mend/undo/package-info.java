/**
 * Turns what a user says to {@code undo} into an order. A {@link Choice} settles which records are meant, and a {@link
 * Footprint} reads them to learn which keys they went to, so that the job need not look at the others.
 */
@NullMarked
package dev.retcon.mend.undo;

import org.jspecify.annotations.NullMarked;
