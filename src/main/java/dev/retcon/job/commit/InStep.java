package dev.retcon.job.commit;

import java.util.List;

/** The outputs of a table that got all that was last written to it. Any other has missed something. */
public record InStep(List<String> topics) {}
