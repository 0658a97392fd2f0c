/** Columns in Avro's schemas and binary encoding. */
@NullMarked
package dev.retcon.output.avro;

import org.jspecify.annotations.NullMarked;
