/** The figures of the runs, and their forms as tables, JSON and a chart. */
@NullMarked
package dev.retcon.bench.report;

import org.jspecify.annotations.NullMarked;
