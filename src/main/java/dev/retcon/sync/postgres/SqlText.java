package dev.retcon.sync.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.engine.text.Sha256;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.Set;

/** Names and keys as PostgreSQL can hold them. Two that differ still differ afterwards. */
final class SqlText {
    static final char INSTEAD_OF_NUL = '\ufffd';

    private static final int NAME_BYTES = 63;
    private static final int HASH_DIGITS = 8;
    private static final Set<String> SYSTEM_COLUMNS = Set.of("", "tableoid", "xmin", "cmin", "xmax", "cmax", "ctid");

    private SqlText() {}

    static String name(String name) {
        return within(name, NAME_BYTES);
    }

    static String columnName(String name) {
        return SYSTEM_COLUMNS.contains(name) ? hashed(name, NAME_BYTES) : name(name);
    }

    static String quoted(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** The text itself, unless it is longer or has a NUL. Then as much as fits, and a hash of the whole. */
    static String within(String text, int bytes) {
        return text.indexOf('\0') < 0 && text.getBytes(UTF_8).length <= bytes ? text : hashed(text, bytes);
    }

    private static String hashed(String text, int bytes) {
        CharBuffer start = CharBuffer.wrap(text.replace('\0', INSTEAD_OF_NUL));
        UTF_8.newEncoder().encode(start, ByteBuffer.allocate(bytes - 1 - HASH_DIGITS), true);
        return start.flip() + "_" + Sha256.hex(text).substring(0, HASH_DIGITS);
    }
}
