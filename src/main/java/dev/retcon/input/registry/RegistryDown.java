package dev.retcon.input.registry;

/** The registry gave no answer. Unlike a refusal, this may pass, so a job restarts and tries again. */
public final class RegistryDown extends RuntimeException {
    private static final long serialVersionUID = 1L;

    RegistryDown(String url, String cause) {
        super("Cannot reach the schema registry at " + url + " (" + cause
                + "). Check that it is up, and the url under schema_registry.");
    }
}
