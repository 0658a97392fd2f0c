package dev.retcon.databases;

import java.io.Closeable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;

/** A database server of Debian's package, on the loopback address and in a folder of its own. */
interface Server extends Closeable {
    String HOST = "127.0.0.1";

    Connection connect() throws SQLException;

    /** What Debezium needs to capture this server. */
    Map<String, String> connectorSettings();

    /** A table's name as Debezium's settings and signals spell it. */
    String qualified(String table);
}
