/** Why one key's rows are as they are: its changes, where each came from, and what the engine made of it. */
@NullMarked
package dev.retcon.read.explain;

import org.jspecify.annotations.NullMarked;
