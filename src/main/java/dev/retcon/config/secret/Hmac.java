package dev.retcon.config.secret;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** HMAC-SHA-256 under one secret, for one thread. */
public final class Hmac {
    private static final String ALGORITHM = "HmacSHA256";

    private static final Pattern HASH = Pattern.compile("\\p{XDigit}{64}");

    private final Mac mac;

    public Hmac(Secret key) {
        try {
            mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(key.reveal().getBytes(UTF_8), ALGORITHM));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every Java platform has " + ALGORITHM, e);
        }
    }

    /** Whether a text has the form of a hash, and so must not be hashed again. */
    public static boolean looksLikeHash(String text) {
        return HASH.matcher(text).matches();
    }

    /** The hash of a text's UTF-8, in lower case. */
    public String hex(String text) {
        return HexFormat.of().formatHex(mac.doFinal(text.getBytes(UTF_8)));
    }

    /** Tells this secret from another, and says no more of it than any hashed value does. The state records it. */
    public String fingerprint() {
        return hex("retcon").substring(0, 12);
    }
}
