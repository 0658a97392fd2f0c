/**
 * The history rules and the orders on them, with no Flink, no Kafka and no I/O. The job, {@code preview}, {@code explain},
 * {@code rebuild} and the simulation all drive these classes.
 *
 * <ul>
 *   <li>A {@link dev.retcon.engine.Visit} is one turn of work on one key. {@link dev.retcon.engine.TableEngine} carries it
 *       out, and reports the corrections that follow.
 *   <li>{@link dev.retcon.engine.StandingOrders} holds what concerns more than one record's own key: undos, erases, and the
 *       closes of extracts. It turns an order into visits where the order names its keys.
 *   <li>Where it does not, the order becomes a {@link dev.retcon.engine.Task}, and the {@link dev.retcon.engine.Sweep}
 *       takes it to every key.
 * </ul>
 *
 * <p>A visit that is repeated changes nothing. So whoever is unsure whether a key has met an order simply visits it again.
 */
@NullMarked
package dev.retcon.engine;

import org.jspecify.annotations.NullMarked;
