/**
 * Mixes every operation at random, and holds the product against the model after each.
 *
 * <p>An {@link Operation} is a plain value, which a {@link Simulation} gives to both a {@link Product} and the {@link
 * ExpectedTable expected tables}. To add one, write a record that implements it, and give it a case in {@link Author#next}.
 */
@NullMarked
package dev.retcon.simulation;

import org.jspecify.annotations.NullMarked;
