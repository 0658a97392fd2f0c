package dev.retcon.sync.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.engine.model.Refusal;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.postgresql.Driver;
import org.postgresql.PGEnvironment;
import org.postgresql.ssl.DefaultJavaSSLFactory;

/**
 * Where the database is, as psql takes it. It never holds a password.
 *
 * @param address {@code HOST:PORT}
 * @param settings for the driver
 */
public record DatabaseUrl(String address, String database, Map<String, String> settings) {
    private static final Pattern URL = Pattern.compile("postgres(?:ql)?://(?:(?<user>[^/?:]+)@)?"
            + "(?<host>[\\w.-]+|\\[[\\p{XDigit}:.]+])(?::(?<port>\\d{1,5}))?/(?<database>[^/?]+)(?:\\?(?<query>.*))?");
    private static final Pattern PASSWORD = Pattern.compile("(?is).*(//[^@]*:.*@|password=).*");

    /** The options that a URL may have, from psql's name to the driver's. */
    private static final Map<String, String> OPTIONS = new TreeMap<>(Map.of(
            "sslmode", "sslmode",
            "sslrootcert", "sslrootcert",
            "sslcert", "sslcert",
            "sslkey", "sslkey",
            "channel_binding", "channelBinding"));

    /** @throws IllegalArgumentException with a message that quotes nothing of the URL, which may hold a secret */
    public static DatabaseUrl parse(String url) {
        if (PASSWORD.matcher(url).matches()) {
            throw new IllegalArgumentException("must not hold a password, which other users of this machine could see."
                    + " Put it in PGPASSWORD or in ~/.pgpass.");
        }
        Matcher parts = URL.matcher(url);
        if (!parts.matches() || url.matches(".*%(?!\\p{XDigit}{2}).*")) {
            throw new IllegalArgumentException(
                    "needs a URL such as postgresql://USER@HOST:PORT/DATABASE, or iceberg:PLACE.");
        }
        Map<String, String> settings = new HashMap<>();
        if (parts.group("user") != null) {
            settings.put("user", decode(parts.group("user")));
        }
        for (String option : StringUtils.split(Objects.requireNonNullElse(parts.group("query"), ""), '&')) {
            String name = OPTIONS.get(StringUtils.substringBefore(option, '='));
            if (name == null) {
                throw new IllegalArgumentException(
                        "takes only these options: " + String.join(", ", OPTIONS.keySet()) + ".");
            }
            settings.put(name, decode(StringUtils.substringAfter(option, '=')));
        }
        String address = parts.group("host") + ":" + Objects.requireNonNullElse(parts.group("port"), "5432");
        return new DatabaseUrl(address, decode(parts.group("database")), settings);
    }

    /** What the URL leaves open comes from psql's variables, such as {@code PGSSLMODE}. */
    Connection connect() throws SQLException {
        Properties properties = new Properties();
        Stream.concat(Stream.of("user", "password"), OPTIONS.values().stream())
                .forEach(name ->
                        variable("PG" + name.toUpperCase(Locale.ROOT)).ifPresent(value -> properties.put(name, value)));
        // The driver would look in the account's home folder, where psql goes by HOME.
        variable("PGPASSFILE")
                .or(() -> variable("HOME").map(home -> home + "/.pgpass"))
                .ifPresent(file -> System.setProperty(PGEnvironment.ORG_POSTGRESQL_PGPASSFILE.getName(), file));
        properties.putAll(settings);
        if ("system".equals(properties.get("sslrootcert"))) {
            trustPublicAuthorities(properties);
        }
        // A named statement would stay in the server session, which a pooler then lends to someone else.
        properties.put("prepareThreshold", "0");
        properties.put("ApplicationName", "retcon sync");
        properties.put("tcpKeepAlive", "true");
        properties.put("loginTimeout", "20");
        // The detail of an error quotes rows, whose values must not reach a log.
        properties.put("logServerErrorDetail", "false");
        return Objects.requireNonNull(new Driver()
                .connect("jdbc:postgresql://" + address + "/" + URLEncoder.encode(database, UTF_8), properties));
    }

    @Override
    public String toString() {
        return address + "/" + database;
    }

    /** Anyone can get a certificate from a public authority, so as in psql, the host's name must be checked too. */
    private static void trustPublicAuthorities(Properties properties) {
        properties.remove("sslrootcert");
        properties.putIfAbsent("sslmode", "verify-full");
        if (!"verify-full".equals(properties.get("sslmode"))) {
            throw new Refusal("sslrootcert=system is safe only with sslmode=verify-full. Set that in --to.");
        }
        properties.put("sslfactory", DefaultJavaSSLFactory.class.getName());
    }

    private static Optional<String> variable(String name) {
        return Optional.ofNullable(System.getenv(name)).filter(value -> !value.isEmpty());
    }

    private static String decode(String text) {
        return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    }
}
