package dev.retcon.engine.model;

/** What a column holds. There is no null: a column without a value is absent from its {@link Row}. */
public sealed interface Value permits Literal, Row {}
