package dev.retcon.input.files;

/** What a command tells its user while it reads files. */
public interface Remarks {
    void rejection(String file, long line, String reason, String message);

    /** For what may be a slip, and may as well be meant. */
    void warning(String text);

    void message(String text);
}
