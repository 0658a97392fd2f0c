/** Times each command as a whole process, on jobs of three sizes with an embedded broker. */
@NullMarked
package dev.retcon.bench.commands;

import org.jspecify.annotations.NullMarked;
