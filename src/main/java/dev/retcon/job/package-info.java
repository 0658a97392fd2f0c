/** The streaming job: how it is wired, and its operators from the sources up to the marks. */
@NullMarked
package dev.retcon.job;

import org.jspecify.annotations.NullMarked;
