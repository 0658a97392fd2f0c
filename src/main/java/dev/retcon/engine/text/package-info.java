/** How text is quoted, hashed, compared and written as bytes. Stored data rests on these, so their results never change. */
@NullMarked
package dev.retcon.engine.text;

import org.jspecify.annotations.NullMarked;
