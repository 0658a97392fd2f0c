package dev.retcon.sync.postgres;

import java.io.InterruptedIOException;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.sql.SQLException;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** What an error of PostgreSQL means for a sync, by its SQLSTATE. */
record DatabaseFault(DatabaseUrl url, SQLException error) {
    /**
     * Errors that may be temporary: shutdowns and starts, a lack of connections, a lock that was not granted, a deadlock, an
     * idle transaction, and a read-only server, which the address may lead to for a while after a failover.
     */
    private static final Set<String> PASSING =
            Set.of("57P01", "57P02", "57P03", "57P05", "53300", "55P03", "40P01", "25P03", "25006");

    /** Whether trying again can help. A failed TLS handshake has a lost connection's code, so an earlier success decides. */
    boolean passes(boolean hasConnected) {
        Throwable root = ExceptionUtils.getRootCause(error);
        boolean unreachable = root instanceof SocketException || root instanceof InterruptedIOException;
        return PASSING.contains(state()) || (state().startsWith("08") && (hasConnected || unreachable));
    }

    String message() {
        String said = StringUtils.stripEnd(String.valueOf(error.getMessage()), ". \n");
        Throwable root = ExceptionUtils.getRootCause(error);
        if (root instanceof UnknownHostException) {
            return "Cannot find the host of PostgreSQL at " + url + ". Check --to.";
        }
        // The driver and PgBouncer report a failed login as a failed connection.
        boolean aboutLogin = said.contains("password") || said.contains("authentication failed");
        if (state().startsWith("28") || (state().startsWith("08") && aboutLogin)) {
            return "PostgreSQL at " + url + " refused the login: " + said
                    + ". Check the user and sslmode in --to, and the password in PGPASSWORD or ~/.pgpass.";
        }
        if (state().startsWith("08") || state().startsWith("57P")) {
            return "No connection to PostgreSQL at " + url + ": " + said + ".";
        }
        return "PostgreSQL at " + url + " says: " + said + "." + remedy();
    }

    /** The message of such an error quotes the value, so it must not be shown. */
    static boolean isAboutAValue(SQLException error) {
        return String.valueOf(error.getSQLState()).startsWith("22");
    }

    private String remedy() {
        return switch (state()) {
            case "42501" ->
                " The user needs USAGE and CREATE on the schema, and TEMPORARY on the database. Ask for"
                        + " these, or name another --schema.";
            case "2BP01", "0A000" -> " Drop the views that use the column, sync, and make them again.";
            case "22P05" -> " Use a database whose encoding is UTF8.";
            case "54000", "54011" -> " Declare fewer columns, or spread them over two tables.";
            case "55P03" -> " Another session holds a lock on the table.";
            case "25006" -> " Unless a failover is under way, check that --to names the primary server.";
            case "25P03" -> liftLimit("idle_in_transaction_session_timeout");
            case "25P04" -> liftLimit("transaction_timeout");
            case "57014" -> " If nobody cancelled it, statement_timeout did." + liftLimit("statement_timeout");
            default -> "";
        };
    }

    private static String liftLimit(String setting) {
        return " A sync reads Kafka within one transaction. Allow its user that with ALTER ROLE ... SET " + setting
                + " = 0.";
    }

    private String state() {
        return String.valueOf(error.getSQLState());
    }
}
