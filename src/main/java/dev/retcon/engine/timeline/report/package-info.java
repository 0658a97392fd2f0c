/** What a timeline tells its caller about the rows that a visit has changed, and why. */
@NullMarked
package dev.retcon.engine.timeline.report;

import org.jspecify.annotations.NullMarked;
