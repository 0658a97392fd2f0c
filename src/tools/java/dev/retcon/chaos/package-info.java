/** {@code bin/chaos}: faults in real processes under load, while a reader checks the outputs. */
@NullMarked
package dev.retcon.chaos;

import org.jspecify.annotations.NullMarked;
