/** The batch job that derives the tables from saved state and mends the topics. */
@NullMarked
package dev.retcon.mend.repair;

import org.jspecify.annotations.NullMarked;
