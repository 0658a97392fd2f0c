package dev.retcon.sync.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.sync.SyncListener;
import dev.retcon.sync.SyncPlan;
import dev.retcon.sync.Target;
import dev.retcon.sync.iceberg.storage.FolderWarehouse;
import dev.retcon.sync.iceberg.storage.Leases;
import dev.retcon.sync.iceberg.storage.RestWarehouse;
import dev.retcon.sync.iceberg.storage.Warehouse;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.InterruptedIOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.net.SocketException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchWarehouseException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.exceptions.ServiceFailureException;
import org.apache.iceberg.exceptions.ServiceUnavailableException;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.exception.SdkServiceException;

/** One namespace of Iceberg tables, in a folder or in a REST catalog. */
public final class IcebergTarget implements Target {
    /** What {@code --to} starts with. */
    public static final String SCHEME = "iceberg:";

    private static final Pattern URL = Pattern.compile("https?://[^@?#\\s]+");

    private final String place;
    private final String namespace;
    private final Supplier<Warehouse> warehouse;
    private final Duration every;
    private final Duration keepSnapshots;
    private final UUID writer = UUID.randomUUID();

    /**
     * @param to a folder or the URL of a catalog, after {@link #SCHEME}
     * @param catalog a file of Iceberg's properties for that catalog
     * @throws IllegalArgumentException with a message that names the option, and quotes nothing that may hold a secret
     */
    public IcebergTarget(String to, String namespace, @Nullable Path catalog, Duration every, Duration keepSnapshots) {
        this.namespace = namespace;
        this.every = every;
        this.keepSnapshots = keepSnapshots;
        String given = to.substring(SCHEME.length());
        if (!namespace.matches("[^./]+(\\.[^./]+)*")) {
            throw new IllegalArgumentException(
                    "--schema needs a name without a slash, and with dots only between its parts.");
        }
        if (URL.matcher(given).matches()) {
            URI uri = URI.create(given);
            Map<String, String> properties = catalog == null ? Map.of() : read(catalog);
            place = given;
            warehouse = () -> new RestWarehouse(uri, namespace, properties);
        } else if (given.isEmpty() || given.matches("\\w+:/.*")) {
            throw new IllegalArgumentException("--to needs iceberg:FOLDER or iceberg:https://HOST/PATH. A login and any"
                    + " other setting belong in the file of --catalog.");
        } else if (catalog != null) {
            throw new IllegalArgumentException("--catalog is for a REST catalog, and --to names a folder.");
        } else {
            Path folder = Path.of(given).toAbsolutePath().normalize();
            place = folder.toString();
            warehouse = () -> new FolderWarehouse(folder.resolve(namespace));
        }
    }

    @Override
    public String kind() {
        return "Iceberg";
    }

    @Override
    public String schema() {
        return namespace;
    }

    @Override
    public Duration interval() {
        return every;
    }

    @Override
    public Store open(SyncPlan plan, SyncListener listener) {
        return new IcebergStore(warehouse.get(), namespace, plan, new Leases(writer), keepSnapshots, listener::notice);
    }

    @Override
    public Optional<Trouble> troubleOf(RuntimeException failure, boolean hasConnected) {
        List<Throwable> causes = ExceptionUtils.getThrowableList(failure);
        Throwable root = causes.get(causes.size() - 1);
        boolean isLost = root instanceof SocketException
                || root instanceof InterruptedIOException
                || (hasConnected && root instanceof IOException);
        for (Throwable cause : causes) {
            if (cause instanceof CommitFailedException || cause instanceof AlreadyExistsException) {
                return Optional.of(
                        new Trouble("Another writer changed a table in " + this + " during the commit.", true));
            }
            if (cause instanceof NotAuthorizedException || cause instanceof ForbiddenException) {
                return trouble("The catalog at %s refused the login: %s. Check the file of --catalog.", cause, false);
            }
            if (cause instanceof CommitStateUnknownException
                    || cause instanceof ServiceFailureException
                    || cause instanceof ServiceUnavailableException) {
                return trouble("The catalog at %s has failed: %s.", root, true);
            }
            if (cause instanceof RESTException || cause instanceof NoSuchWarehouseException) {
                return trouble("Cannot use the catalog at %s: %s. Check --to and the file of --catalog.", root, isLost);
            }
            if (cause instanceof SdkException) {
                boolean isBusy = cause instanceof SdkServiceException answer && answer.statusCode() >= 500;
                return trouble(
                        "Cannot use the S3 storage of %s: %s. Check the file of --catalog.", cause, isLost || isBusy);
            }
        }
        return root instanceof IOException
                        || failure instanceof UncheckedIOException
                        || failure instanceof NotFoundException
                ? trouble(
                        "Cannot use the files of %s: %s. Check that they are there, and that there is room and the right to write.",
                        failure instanceof UncheckedIOException ? root : failure,
                        root instanceof SocketException || root instanceof InterruptedIOException)
                : Optional.empty();
    }

    @Override
    public String toString() {
        return SCHEME + place;
    }

    private Optional<Trouble> trouble(String format, Throwable cause, boolean passes) {
        String said = String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
        return Optional.of(new Trouble(format.formatted(this, StringUtils.stripEnd(said, ". ")), passes));
    }

    private static Map<String, String> read(Path file) {
        Properties properties = new Properties();
        try (Reader in =
                new InputStreamReader(BOMInputStream.builder().setPath(file).get(), UTF_8.newDecoder())) {
            properties.load(in);
        } catch (IOException e) {
            throw new IllegalArgumentException(
                    "--catalog needs a file of properties in UTF-8, and cannot read " + file + ".");
        }
        return properties.stringPropertyNames().stream()
                .collect(Collectors.toMap(name -> name, properties::getProperty));
    }
}
