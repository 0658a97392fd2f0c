package dev.retcon.sync.iceberg.storage;

import dev.retcon.engine.model.Refusal;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.function.Failable;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.rest.RESTCatalog;

/** A namespace of a REST catalog, whose files are on S3. */
public final class RestWarehouse implements Warehouse {
    /** Retcon ships no other file system, and no other HTTP client for S3. */
    private static final Map<String, String> DEFAULTS =
            Map.of("io-impl", "org.apache.iceberg.aws.s3.S3FileIO", "http-client.type", "urlconnection");

    private final RESTCatalog catalog = new RESTCatalog();
    private final Namespace namespace;

    /** @param namespace with dots between its levels */
    public RestWarehouse(URI uri, String namespace, Map<String, String> settings) {
        this.namespace = Namespace.of(StringUtils.split(namespace, '.'));
        Map<String, String> properties = new HashMap<>(DEFAULTS);
        properties.putAll(settings);
        properties.put(CatalogProperties.URI, uri.toString());
        try {
            catalog.initialize("retcon", properties);
        } catch (IllegalArgumentException e) {
            throw new Refusal("Iceberg cannot use the properties in --catalog: " + e.getMessage());
        }
    }

    @Override
    public Optional<TableOperations> load(String table) {
        try {
            return Optional.of(operations(catalog.loadTable(TableIdentifier.of(namespace, table))));
        } catch (NoSuchTableException | NoSuchNamespaceException e) {
            return Optional.empty();
        }
    }

    @Override
    public TableOperations create(String table, Schema schema, SortOrder order, Map<String, String> properties) {
        if (!catalog.namespaceExists(namespace)) {
            catalog.createNamespace(namespace);
        }
        return operations(catalog.buildTable(TableIdentifier.of(namespace, table), schema)
                .withSortOrder(order)
                .withProperties(properties)
                .create());
    }

    @Override
    public void close() {
        Failable.run(catalog::close);
    }

    private static TableOperations operations(Table table) {
        return ((HasTableOperations) table).operations();
    }
}
