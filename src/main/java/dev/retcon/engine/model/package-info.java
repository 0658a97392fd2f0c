/** The words that every layer shares: changes, rows, versions and a table's rules. */
@NullMarked
package dev.retcon.engine.model;

import org.jspecify.annotations.NullMarked;
