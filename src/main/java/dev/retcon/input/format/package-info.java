/** Knows the messages of Debezium, HubSpot and Salesforce, and finds the events in them. */
@NullMarked
package dev.retcon.input.format;

import org.jspecify.annotations.NullMarked;
