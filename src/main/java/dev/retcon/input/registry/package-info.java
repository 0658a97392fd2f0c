/** A client of schema registries that speak Confluent's API. */
@NullMarked
package dev.retcon.input.registry;

import org.jspecify.annotations.NullMarked;
