/** What a job file says, as checked and immutable records. */
@NullMarked
package dev.retcon.config;

import org.jspecify.annotations.NullMarked;
