/**
 * What users tell the job beside its inputs. An <em>order</em> concerns changes that are already in the state: an {@link Undo}
 * takes records back, and an {@link Erase} forgets keys. A command settles all that is vague, such as a file's name or
 * "the present", and appends the order to the orders topic. That topic never expires, so the tables still depend only
 * on what the topics hold.
 */
@NullMarked
package dev.retcon.engine.orders;

import org.jspecify.annotations.NullMarked;
