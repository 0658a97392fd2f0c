/**
 * Follows an erase back to the records of the inputs. An erase names keys of one table, and {@link ErasedRecords} tells
 * which records those stand for. Whatever keeps erased values from later tables, from the screen or from the disk asks there.
 */
@NullMarked
package dev.retcon.mend.erase;

import org.jspecify.annotations.NullMarked;
