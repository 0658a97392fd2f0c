package dev.retcon.local.broker;

import java.security.SecureRandom;
import java.util.HexFormat;

/** The secrets that let a state folder's owner, and no one else, use the ports of a local run. */
public final class Secrets {
    private static final SecureRandom RANDOM = new SecureRandom();

    private Secrets() {}

    /** In letters and digits, so that no file or header has to escape it. */
    public static String fresh() {
        byte[] bytes = new byte[24];
        RANDOM.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }
}
