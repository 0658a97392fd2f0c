/**
 * Proposes a job file for sample files. {@link dev.retcon.init.SampleFiles} reads them once and keeps a summary of bounded size,
 * and {@link dev.retcon.init.JobDraft} writes what that summary shows.
 */
@NullMarked
package dev.retcon.init;

import org.jspecify.annotations.NullMarked;
