/** How text is quoted, hashed and compared. Stored keys and ids rest on these, so their results never change. */
@NullMarked
package dev.retcon.engine.text;

import org.jspecify.annotations.NullMarked;
