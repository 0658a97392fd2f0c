package dev.retcon.reference;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.retcon.reference.Scale.Moment;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What one event says about one key.
 *
 * @param key the key columns
 * @param endOf the imported row whose end it stands for, which puts it ahead of the other facts of its time
 * @param fields a merge patch, in which a POJO is a {@link Rewrite}
 * @param lastSeen the end of an imported row that was read under {@code last_seen}
 */
record Fact(
        ObjectNode key,
        Moment time,
        @Nullable Fact endOf,
        List<JsonNode> sequence,
        Logged record,
        int element,
        Effect effect,
        ObjectNode fields,
        @Nullable Long lastSeen,
        @Nullable Moment movedFrom) {
    static final Comparator<Fact> ORDER = Comparator.<Fact>comparingLong(
                    fact -> fact.time().step())
            .thenComparing(fact -> !fact.rowEnd())
            .thenComparing(fact -> fact.time().exact())
            .thenComparing(Fact::sequence, Fact::compareSequences)
            .thenComparing(fact -> fact.record().topic())
            .thenComparingInt(fact -> fact.record().partition())
            .thenComparingLong(fact -> fact.record().offset())
            .thenComparingInt(Fact::element);

    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?");

    enum Effect {
        PARTIAL,
        FULL,
        /** A full row of an input with include, whose fields name every such column. */
        COLUMNS,
        DELETE,
        /** A row that has left its input's filter, which deletes. */
        FILTERED,
        RESTORE,
        ERASE,
        /** The key has gone into another, which deletes. */
        MERGED,
        /** The key has taken others in. Its fields are named after their keys. */
        TOOK_IN,
        /** What a truncate, or an extract that lacks the key, does to it. */
        END,
        /** The key is in the extract of this time, whatever came of its row. */
        LISTED
    }

    /** A column's new value, given its old one. Either may be the missing node. */
    interface Rewrite {
        JsonNode from(JsonNode old);
    }

    Fact(
            ObjectNode key,
            Moment time,
            @Nullable Fact endOf,
            List<JsonNode> sequence,
            Logged record,
            int element,
            Effect effect,
            ObjectNode fields) {
        this(key, time, endOf, sequence, record, element, effect, fields, null, null);
    }

    /** An erase by command, which no record has brought. */
    static Fact command(String key, Moment until, long arrival) {
        Logged none = new Logged("", 0, 0, arrival, "");
        return new Fact((ObjectNode) Json.parse(key), until, null, List.of(), none, 0, Effect.ERASE, Json.object());
    }

    static Set<String> notesOf(List<Fact> facts) {
        Set<String> notes = new HashSet<>();
        facts.forEach(fact -> notes.add(fact.fields().path("note").asText("")));
        notes.remove("");
        return notes;
    }

    /** The facts of a record, as a table with these settings reads them through one of its inputs. */
    static List<Fact> allIn(Logged record, Settings settings, JsonNode input) {
        JsonNode value = Json.parse(record.json());
        List<Fact> facts = new ArrayList<>();
        for (int element = 0; element < (value.isArray() ? value.size() : 1); element++) {
            JsonNode event = value.isArray() ? value.get(element) : value;
            facts.addAll(
                    switch (input.path("format").asText("json")) {
                        case "debezium" -> VendorFacts.debezium(input, record, event);
                        case "salesforce" -> VendorFacts.salesforce(record, event);
                        case "hubspot" -> VendorFacts.hubspot(record, event);
                        default -> new PlainFacts(settings, input).read(record, element, event);
                    });
        }
        return facts;
    }

    /** At the latest time, within reach, of the facts that came before in the partition and have a lower sequence. */
    Fact movedBehind(List<Fact> earlier, Duration reach) {
        Moment latest = time;
        for (Fact other : earlier) {
            if (other.record.topic().equals(record.topic())
                    && other.record.partition() == record.partition()
                    && compareSequences(other.sequence, sequence) < 0
                    && other.time.isAfter(latest)
                    && !other.time.exact().isAfter(time.exact().plus(reach))) {
                latest = other.time;
            }
        }
        return movedTo(latest);
    }

    Fact seenUntil(long step) {
        return new Fact(key, time, endOf, sequence, record, element, effect, fields, step, movedFrom);
    }

    /** Why it takes its key out of its source; null if it does not. */
    @Nullable
    String endReason() {
        return switch (effect) {
            case DELETE -> rowEnd() ? "ended" : "deleted";
            case FILTERED -> "filtered";
            case MERGED -> "merged";
            case END -> "missing";
            default -> null;
        };
    }

    boolean rowEnd() {
        return endOf != null;
    }

    boolean hasLineage() {
        return effect != Effect.END && (!rowEnd() || effect != Effect.DELETE);
    }

    Fact of(ObjectNode otherKey) {
        return new Fact(otherKey, time, endOf, sequence, record, element, effect, fields, lastSeen, movedFrom);
    }

    Moment ownTime() {
        return movedFrom == null ? time : movedFrom;
    }

    Fact movedTo(Moment later) {
        return later.equals(time)
                ? this
                : new Fact(key, later, endOf, sequence, record, element, effect, fields, lastSeen, ownTime());
    }

    Fact at(Moment later) {
        return new Fact(key, later, endOf, sequence, record, element, effect, fields, lastSeen, null);
    }

    static int compareSequences(List<JsonNode> left, List<JsonNode> right) {
        for (int i = 0; i < Math.max(left.size(), right.size()); i++) {
            String one = textAt(left, i);
            String other = textAt(right, i);
            int order = Integer.compare(rank(one), rank(other));
            if (order == 0) {
                order = rank(one) == 1 ? new BigDecimal(one).compareTo(new BigDecimal(other)) : one.compareTo(other);
            }
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    private static String textAt(List<JsonNode> sequence, int index) {
        return index < sequence.size() ? sequence.get(index).asText("") : "";
    }

    private static int rank(String text) {
        if (text.isEmpty()) {
            return 0;
        }
        return NUMBER.matcher(text).matches() ? 1 : 2;
    }

    /**
     * The notes that these records keep clear of an erase that covers a copy. Either that copy is erased already, or the record
     * has been moved, so that a copy which comes later may stay behind.
     */
    static Set<String> notesSentAgain(List<Fact> all, List<Fact> surviving, Predicate<Logged> records) {
        List<Fact> kept =
                surviving.stream().filter(fact -> records.test(fact.record())).toList();
        Set<String> notes = notesOf(kept);
        if (notes.isEmpty()) {
            return notes;
        }
        Set<Fact> left = Set.copyOf(surviving);
        notes.retainAll(notesOf(all.stream()
                .filter(fact -> !left.contains(fact) || fact.movedFrom() != null)
                .toList()));
        return notes;
    }
}
