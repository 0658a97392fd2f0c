/**
 * Ends the keys that no record names. A {@link Close} says that a source has no keys at some moment, but for those that
 * it lists: it is a whole extract, or a truncate. {@link EndKeeper} stores that in a key's timeline as an ordinary change,
 * an <em>end</em>, so that nothing which reads a timeline need know of closes.
 */
@NullMarked
package dev.retcon.engine.timeline.ends;

import org.jspecify.annotations.NullMarked;
