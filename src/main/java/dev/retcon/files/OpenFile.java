package dev.retcon.files;

import java.io.InputStream;

/**
 * A file while it is being read.
 *
 * @param label as it was given, for messages
 * @param name without its folder, for the {@code retcon.file} header
 */
public record OpenFile(String label, String name, InputStream content) {}
