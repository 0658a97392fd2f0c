/** A job file's secrets: where their values come from, and hashing under one. */
@NullMarked
package dev.retcon.config.secret;

import org.jspecify.annotations.NullMarked;
