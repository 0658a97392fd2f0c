/**
 * The settings that a table was written under, and what follows when the job file differs from them: nothing, a repair,
 * a rebuild, or a refusal.
 */
@NullMarked
package dev.retcon.job.settings;

import org.jspecify.annotations.NullMarked;
