package dev.retcon.kafka.client;

import org.slf4j.LoggerFactory;

/** What a running job has to tell its user. It goes to a logger of its own, which a local run also prints. */
public final class Notices {
    public static final String LOGGER = "dev.retcon.notices";

    private Notices() {}

    public static void tell(String message) {
        LoggerFactory.getLogger(LOGGER).warn(message);
    }
}
