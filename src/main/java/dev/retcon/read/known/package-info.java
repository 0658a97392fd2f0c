/**
 * What has been changed about the past, and why. There are two kinds of time here. A row is <em>valid</em> for a span in
 * the unit of its table's times, and was <em>known</em> for a span on the clock, in microseconds since 1970.
 */
@NullMarked
package dev.retcon.read.known;

import org.jspecify.annotations.NullMarked;
