package dev.retcon.input.files;

import java.io.InputStream;

/**
 * A file while it is being read.
 *
 * @param label as it was given, for messages
 * @param name without its folder, for the {@code retcon.file} header
 */
public record OpenFile(String label, String name, InputStream content) {
    private static final String STANDARD_INPUT = "stdin";

    public static OpenFile ofStandardInput(InputStream content) {
        return new OpenFile(STANDARD_INPUT, STANDARD_INPUT, content);
    }

    public boolean isStandardInput() {
        return label.equals(STANDARD_INPUT);
    }
}
