/** The words that every layer shares: keys, changes, rows and versions. */
@NullMarked
package dev.retcon.engine.model;

import org.jspecify.annotations.NullMarked;
