package dev.retcon.model;

import java.io.Serializable;

/**
 * Tells one input of a table from the others.
 *
 * @param ordinal how many earlier inputs of the table read the same topic; nearly always 0
 */
public record InputId(String topic, int ordinal) implements Serializable {}
