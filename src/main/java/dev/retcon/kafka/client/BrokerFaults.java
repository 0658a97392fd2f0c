package dev.retcon.kafka.client;

import dev.retcon.config.KafkaSettings;
import dev.retcon.engine.model.Refusal;
import java.nio.file.FileSystemException;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.ConfigTransformer;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TransactionalIdAuthorizationException;
import org.apache.kafka.common.errors.UnsupportedCompressionTypeException;
import org.apache.kafka.common.errors.UnsupportedForMessageFormatException;
import org.jspecify.annotations.Nullable;

/**
 * Turns what can go wrong between a client and a broker into one line that names it.
 *
 * <p>The refusals carry no cause, and quote Kafka only where it cannot be quoting a secret: its complaints about a JAAS
 * line, for one, repeat pieces of the line.
 */
public final class BrokerFaults {
    private static final int CONNECT_MILLIS = 10_000;

    private static final String NO_COMPRESSION =
            "The Kafka broker refuses the records' format. Most likely it does not take"
                    + " their compression, which is LZ4 by default. Set compression.type to gzip or none under kafka.";

    private static final String JARS =
            " If it is in a jar of its own, put that in the folder that RETCON_JARS names, or give"
                    + " it to `flink run` with -C";

    private BrokerFaults() {}

    /** Refuses unless the settings resolve, and the broker answers and lets the client in. */
    public static void checkConnection(KafkaSettings settings) {
        checkProviders(Clients.consumerProperties(settings));
        checkProviders(Clients.producerProperties(settings));
        guard(settings, () -> {
            try (Admin admin = Clients.admin(settings)) {
                return Answers.await(admin.describeCluster(new DescribeClusterOptions().timeoutMs(CONNECT_MILLIS))
                        .nodes());
            }
        });
    }

    /** For a command, which should end when the broker is away. A running job should try again instead. */
    public static <T> T guard(KafkaSettings settings, Supplier<T> work) {
        try {
            return work.get();
        } catch (TopicReader.Stalled e) {
            throw new Refusal(String.valueOf(e.getMessage()));
        } catch (KafkaException e) {
            Optional<Refusal> refusal = refusal(e).or(() -> unreachable(settings, e));
            throw refusal.isPresent() ? refusal.get() : e;
        }
    }

    /** For a running job, which fails as {@link #blame} says and is restarted. */
    public static <T> T inJob(KafkaSettings settings, Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException e) {
            blame(settings, e);
            throw e;
        }
    }

    /** Throws in place of a failure that is the broker's, which Kafka's own messages never name. */
    public static void blame(KafkaSettings settings, Exception failure) {
        Throwable root = ExceptionUtils.getRootCause(failure);
        if (root instanceof TimeoutException || root instanceof TopicReader.Stalled) {
            KafkaException silent = new KafkaException(
                    "Waited in vain for the Kafka broker at " + settings.broker() + ". " + root.getMessage());
            // Not as the cause, since the innermost one is what gets reported.
            silent.addSuppressed(failure);
            throw silent;
        }
        if (refusesCompression(root)) {
            throw new KafkaException(NO_COMPRESSION, failure);
        }
    }

    /** The refusal for a failure that has wrong credentials, settings or rights among its causes. */
    public static Optional<Refusal> refusal(Throwable failure) {
        return ExceptionUtils.getThrowableList(failure).stream()
                .flatMap(cause -> Stream.ofNullable(describe(cause)))
                .findFirst()
                .map(Refusal::new);
    }

    private static Optional<Refusal> unreachable(KafkaSettings settings, Throwable failure) {
        if (!(ExceptionUtils.getRootCause(failure) instanceof TimeoutException)
                && !isUnknownHost(ExceptionUtils.getRootCause(failure))) {
            return Optional.empty();
        }
        return Optional.of(new Refusal("Cannot reach the Kafka broker at " + settings.broker()
                + ". Check that it is running, that bootstrap.servers and the addresses it advertises can be reached"
                + " from here, and that security.protocol is the one it listens with."));
    }

    private static @Nullable String describe(Throwable fault) {
        if (refusesCompression(fault)) {
            return NO_COMPRESSION;
        }
        if (fault instanceof SslAuthenticationException) {
            return "The TLS handshake with the Kafka broker failed: "
                    + ExceptionUtils.getRootCause(fault).getMessage()
                    + ". Check the ssl.truststore settings, and that the broker's certificate names its host.";
        }
        if (fault instanceof SaslAuthenticationException) {
            return "The Kafka broker refused the login (SASL authentication failed). Check the user name and password"
                    + " in sasl.jaas.config, or the token's settings.";
        }
        if (fault instanceof AuthenticationException) {
            return "The Kafka broker refused the login: " + fault.getMessage()
                    + ". Check security.protocol and sasl.mechanism.";
        }
        if (fault instanceof AuthorizationException denied) {
            return "The Kafka user lacks a right: " + missingRight(denied) + ".";
        }
        String message = String.valueOf(fault.getMessage());
        boolean unusable = fault instanceof ConfigException
                || (fault instanceof KafkaException && message.matches("Failed to (create new|construct) [Kk]afka.*"));
        return unusable && !isUnknownHost(ExceptionUtils.getRootCause(fault)) ? unusableSettings(fault) : null;
    }

    /** Event Hubs answers with the second. */
    private static boolean refusesCompression(Throwable fault) {
        return fault instanceof UnsupportedCompressionTypeException
                || fault instanceof UnsupportedForMessageFormatException;
    }

    private static String missingRight(AuthorizationException denied) {
        if (denied instanceof TopicAuthorizationException topics
                && !topics.unauthorizedTopics().isEmpty()) {
            return "it may not use the topic " + String.join(", ", new TreeSet<>(topics.unauthorizedTopics()))
                    + ". Ask for Read and DescribeConfigs on it, and for Write if Retcon is to write there";
        }
        if (denied instanceof GroupAuthorizationException) {
            return "ask for Read on the job's consumer group (group_id)";
        }
        if (denied instanceof TransactionalIdAuthorizationException) {
            return "ask for Write on the transactional ids that start with the job's transactional_id_prefix";
        }
        return denied.getMessage() + " `retcon check` lists the rights to ask for";
    }

    private static String unusableSettings(Throwable fault) {
        Throwable root = ExceptionUtils.getRootCause(fault);
        String detail;
        if (root instanceof FileSystemException file) {
            detail = "the file " + file.getFile() + " cannot be read";
        } else if (root instanceof ConfigException) {
            detail = withoutValue(root)
                    + (String.valueOf(root.getMessage()).endsWith("could not be found.") ? JARS : "");
        } else if (ExceptionUtils.getStackTrace(fault).contains("OAuthBearerLoginModule.identifyToken")) {
            detail =
                    "the token server gave no token. Check sasl.oauthbearer.token.endpoint.url, and the client's id and secret";
        } else if (String.valueOf(root.getMessage()).startsWith("No LoginModule found")) {
            detail = "the login module of sasl.jaas.config was not found." + JARS;
        } else {
            detail = "a login or a key store cannot be set up. Check sasl.jaas.config (a login module, `required`,"
                    + " options in quotes, a final semicolon), and the type and password of the ssl stores";
            for (Throwable cause = fault; cause != null; cause = cause.getCause()) {
                if (String.valueOf(cause.getMessage()).startsWith("Failed to load SSL keystore")) {
                    detail = cause.getMessage() + ". Check its type and password";
                }
            }
        }
        return "The job's kafka settings cannot be used: " + detail + ".";
    }

    /** Kafka leaves a reference that it cannot resolve in place, and would send it to the broker as the password. */
    private static void checkProviders(Properties properties) {
        AbstractConfig resolved;
        try {
            resolved = new AbstractConfig(new ConfigDef(), properties, false);
        } catch (KafkaException e) {
            throw new Refusal("A config provider in the job's kafka settings failed: " + withoutValue(e)
                    + ". Check config.providers and what it reads.");
        }
        resolved.originals().forEach((name, value) -> ConfigTransformer.DEFAULT_PATTERN
                .matcher(properties.getProperty(name, ""))
                .results()
                .filter(reference -> String.valueOf(value).contains(reference.group()))
                .findFirst()
                .ifPresent(reference -> {
                    throw new Refusal("No config provider resolves " + reference.group() + " in the kafka setting "
                            + name + ". Check config.providers, and that the file or variable holds that key.");
                }));
    }

    private static String withoutValue(Throwable fault) {
        return String.valueOf(fault.getMessage())
                .replaceFirst("(?s)^Invalid value .* for configuration", "bad value of");
    }

    private static boolean isUnknownHost(Throwable fault) {
        return fault instanceof ConfigException
                && String.valueOf(fault.getMessage()).startsWith("No resolvable bootstrap urls");
    }

    /** Empty if the user may not read a topic that it needs. A command asks for no more rights than it takes to read what it prints. */
    public static <T> Optional<T> ifAllowed(Supplier<T> reading) {
        try {
            return Optional.of(reading.get());
        } catch (TopicAuthorizationException denied) {
            return Optional.empty();
        }
    }
}
