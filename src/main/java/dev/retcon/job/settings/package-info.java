/**
 * The settings that a table was written under, and what follows when the job file differs from them: nothing, a restart,
 * a repair, a rebuild, or a new table. {@link SettingsEdit} decides that, and {@link Editions} keeps the earlier settings
 * while the job applies an edit.
 */
@NullMarked
package dev.retcon.job.settings;

import org.jspecify.annotations.NullMarked;
