package dev.retcon.input.format;

import static java.util.Objects.requireNonNullElse;

import dev.retcon.config.Input;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Ordinal;
import dev.retcon.input.value.BadRecord;
import dev.retcon.input.value.Fields;
import dev.retcon.input.value.Node;
import dev.retcon.input.value.Ordinals;
import dev.retcon.input.value.UnavailableValue;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Debezium's change events: {@code before}, {@code after}, {@code source} and {@code op}. */
final class Debezium implements SourceFormat {
    /** PostgreSQL's {@code source.sequence}: the last commit before the event, and then the event's own position. */
    private static final Pattern LAST_COMMIT = Pattern.compile("\\[\\s*+\"?(\\d{1,20})");

    /**
     * Ends a sequence where only the offset gives the order within a transaction. Changes that earlier releases stored
     * have a number or hex digits in this place, so a newer change of the same transaction still follows them.
     */
    private static final Ordinal BY_OFFSET = new Ordinal.Text("~");

    private final Change.Kind written;

    Debezium(Input.@Nullable Rows rows) {
        written = rows == Input.Rows.PARTIAL ? Change.Kind.PARTIAL : Change.Kind.FULL;
    }

    /** Null unless the message is a change event. It is empty for one that names no table. */
    static @Nullable String tableOf(Fields sent) {
        if (sent.get("op") == null || (sent.get("after") == null && sent.get("before") == null)) {
            return null;
        }
        return TypeTags.stripDebezium(sent).get("source") instanceof Fields source
                ? requireNonNullElse(source.text("table"), "")
                : null;
    }

    @Override
    public List<Event> read(Fields sent) {
        Fields message = TypeTags.stripDebezium(sent);
        String op = message.text("op");
        if (op == null) {
            if (isHeartbeat(message)) {
                return List.of();
            }
            throw BadRecord.unsupported(
                    message,
                    "op",
                    "so this is not a Debezium change event; read flattened events as format: json with rows: full,"
                            + " as docs/formats.md shows");
        }
        return switch (op) {
            case "r", "c", "u" -> {
                if (!(message.get("after") instanceof Fields after)) {
                    throw BadRecord.unsupported(message, "after", "but op " + op + " needs the row there as an object");
                }
                yield List.of(event(written, UnavailableValue.mark(after), message));
            }
            case "d" -> {
                Fields before = message.get("before") instanceof Fields row ? row : Fields.EMPTY;
                yield List.of(event(Change.Kind.DELETE, before, message));
            }
            case "m" -> List.of();
            case "t" -> List.of(event(Change.Kind.END, Fields.EMPTY, message));
            default -> throw BadRecord.unsupported(message, "op", "which is none of r, c, u, d and t");
        };
    }

    @Override
    public Fields envelope(Fields message) {
        return TypeTags.stripDebezium(message);
    }

    @Override
    public String timeField() {
        return "source.ts_ms";
    }

    static boolean isHeartbeat(Fields message) {
        return message.size() > 0 && message.namesAsSent().stream().allMatch(name -> name.startsWith("ts_"));
    }

    /** The outer {@code ts_ms} says when the connector ran, so only the source's own time counts. */
    private static Event event(Change.Kind kind, Fields row, Fields message) {
        Fields source = message.get("source") instanceof Fields fields ? fields : Fields.EMPTY;
        Node time = Node.isBlank(source.get("ts_us"))
                ? Node.sinceEpoch(source.get("ts_ms"), TimeUnit.MILLISECONDS)
                : Node.sinceEpoch(source.get("ts_us"), TimeUnit.MICROSECONDS);
        boolean deleted = kind == Change.Kind.DELETE || kind == Change.Kind.END;
        @Nullable Node[] envelope = message.values();
        if (!deleted) {
            envelope[message.match("after")] = row;
        }
        Fields before = !deleted && message.get("before") instanceof Fields old ? UnavailableValue.mark(old) : null;
        List<Ordinal> sequence = sequence(source, "r".equals(message.text("op")));
        return new Event(kind, row, message.with(envelope), time, sequence, deleted, before);
    }

    /**
     * Neither SQL Server's {@code change_lsn} nor MySQL's {@code row} gives the order within a transaction. The first is
     * shared by the halves of a split update, and the second starts again in each statement, under one {@code pos}.
     */
    private static List<Ordinal> sequence(Fields source, boolean snapshot) {
        if (source.get("commit_lsn") != null || source.get("change_lsn") != null) {
            Ordinal commit = hex(source.text("commit_lsn"));
            return snapshot ? List.of(commit) : List.of(commit, BY_OFFSET);
        }
        if (source.get("file") != null) {
            return List.of(ordinal(source, "file"), ordinal(source, "pos"), BY_OFFSET);
        }
        return source.get("scn") != null
                ? List.of(ordinal(source, "commit_scn"), ordinal(source, "scn"))
                : postgresql(source, snapshot);
    }

    private static Ordinal ordinal(Fields source, String name) {
        return Ordinals.of(source.get(name), name);
    }

    /**
     * An {@code lsn} says where a change was written, which for a long transaction is well before a snapshot that does not
     * hold it. So a snapshot's row stands just after the last commit that it knows of, or ahead of all if it knows of
     * none, and a change stands after the commit that precedes its own.
     */
    private static List<Ordinal> postgresql(Fields source, boolean snapshot) {
        Matcher last = LAST_COMMIT.matcher(requireNonNullElse(source.text("sequence"), ""));
        Ordinal commit = last.lookingAt() ? new Ordinal.Numeric(new BigDecimal(last.group(1))) : Ordinal.MISSING;
        if (snapshot) {
            return List.of(commit);
        }
        Ordinal lsn = ordinal(source, "lsn");
        return commit.compareTo(lsn) < 0 ? List.of(lsn) : List.of(commit, lsn);
    }

    /** SQL Server's positions have a fixed width, so they sort as text, even one that looks like a number. */
    private static Ordinal hex(@Nullable String position) {
        return position == null ? Ordinal.MISSING : new Ordinal.Text(position.toLowerCase(Locale.ROOT));
    }
}
