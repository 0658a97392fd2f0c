package dev.retcon.sync.iceberg.storage;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.function.Failable;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.jspecify.annotations.Nullable;

/**
 * Commits a table in a folder, in the layout of Iceberg's file system tables. Version N of the metadata is the file
 * {@code vN.metadata.json}, and whoever creates that file first has committed. {@code version-hint.text} tells readers N.
 */
final class FolderOperations implements TableOperations {
    static final String METADATA = "metadata";

    private static final Pattern VERSION = Pattern.compile("v(\\d{1,18})\\.metadata\\.json");

    private final FolderFiles files = new FolderFiles();
    private final Path folder;
    private long version;
    private @Nullable TableMetadata current;

    FolderOperations(Path location) {
        folder = location.resolve(METADATA);
        refresh();
    }

    @Override
    public @Nullable TableMetadata current() {
        return current;
    }

    @Override
    public @Nullable TableMetadata refresh() {
        version = newestVersion();
        current = version == 0
                ? null
                : TableMetadataParser.read(files, fileOf(version).toString());
        return current;
    }

    @Override
    public void commit(@Nullable TableMetadata base, TableMetadata metadata) {
        Path draft = draft();
        try {

            // Old versions are deleted, so the next one's name may be free although it has been used.
            if (!Objects.equals(base, current) || newestVersion() != version) {
                throw new FileAlreadyExistsException(fileOf(version + 1).toString());
            }
            TableMetadataParser.write(metadata, files.newOutputFile(draft.toString()));
            files.flush();
            // Unlike a rename, a link never replaces a file.
            Files.createLink(fileOf(version + 1), draft);
        } catch (FileAlreadyExistsException e) {
            throw new CommitFailedException(e, "Another writer has committed to %s", folder.getParent());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            files.deleteFile(draft.toString());
        }
        current = TableMetadataParser.read(files, fileOf(++version).toString());
        mendHint();
        CatalogUtil.deleteRemovedMetadataFiles(files, base, metadata);
    }

    /** A kill can come between a commit and its hint. */
    void mendHint() {
        Path hint = folder.resolve("version-hint.text");
        String newest = Long.toString(version);
        Failable.run(() -> {
            if (!Files.exists(hint) || !Files.readString(hint).strip().equals(newest)) {
                Files.move(
                        Files.writeString(draft(), newest, StandardOpenOption.CREATE_NEW, StandardOpenOption.SYNC),
                        hint,
                        StandardCopyOption.ATOMIC_MOVE);
            }
        });
    }

    @Override
    public FileIO io() {
        return files;
    }

    @Override
    public String metadataFileLocation(String name) {
        return folder.resolve(name).toString();
    }

    @Override
    public LocationProvider locationProvider() {
        TableMetadata metadata = Objects.requireNonNull(current);
        return LocationProviders.locationsFor(metadata.location(), metadata.properties());
    }

    private long newestVersion() {
        return Arrays.stream(Objects.requireNonNullElse(folder.toFile().list(), new String[0]))
                .map(VERSION::matcher)
                .filter(Matcher::matches)
                .mapToLong(name -> Long.parseLong(name.group(1)))
                .max()
                .orElse(0);
    }

    private Path fileOf(long number) {
        return folder.resolve("v" + number + ".metadata.json");
    }

    /** Iceberg writes metadata only under a name with this ending. */
    private Path draft() {
        return folder.resolve(OwnFiles.marked(UUID.randomUUID() + ".metadata.json"));
    }
}
