package dev.retcon.mend.purge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.Job;
import dev.retcon.engine.model.Erasure;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Patch;
import dev.retcon.engine.model.Rejection;
import dev.retcon.input.TopicDecoder;
import dev.retcon.mend.erase.Element;
import dev.retcon.mend.erase.ErasedRecords;
import dev.retcon.mend.erase.Part;
import dev.retcon.mend.erase.Verdict;
import dev.retcon.mend.purge.Outline.Piece;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/** Tells what is left of the records of one input topic. */
final class InputPurge {
    private static final String BEFORE = "before";

    private final ErasedRecords erased;
    private final List<TopicDecoder> decoders;
    private final Outliner outliner;

    /**
     * What becomes of a record that is about an erased key.
     *
     * @param left null if the record stays as it is
     * @param held the erased keys whose values stay in it
     * @param keepsRejection tells by its bytes whether a rejection of the record holds nothing erased
     */
    record Result(@Nullable InputRecord left, Set<PurgeLedger.Held> held, Predicate<byte[]> keepsRejection) {}

    InputPurge(Job job, String topic, ErasedRecords erased) {
        this.erased = erased;
        this.outliner = new Outliner(job, topic);
        decoders = decoders(job, topic);
    }

    /** One for each table that reads the topic. */
    static List<TopicDecoder> decoders(Job job, String topic) {
        return job.tables().stream()
                .filter(table -> !table.inputsOf(topic).isEmpty())
                .map(table -> new TopicDecoder(table, topic))
                .toList();
    }

    /** Null for a record of no erased key. */
    @Nullable
    Result purge(InputRecord stored) {
        // What is still rejected in a record that was purged before may be of a key that has been erased since.
        InputRecord record = marked(stored, false);
        Verdict verdict = erased.judge(record);
        if (verdict.elements().isEmpty()) {
            return null;
        }
        Set<PurgeLedger.Held> held = new HashSet<>();
        InputRecord left = scrub(record, verdict, held);
        boolean same = Arrays.equals(left.key(), record.key())
                && Arrays.equals(left.value(), record.value())
                && left.headers().keySet().equals(record.headers().keySet());
        return new Result(same ? null : marked(left, true), held, keepsRejection(left, verdict));
    }

    /** What is left of a record that no table needs. A row of an extract with a scope still stands for that scope. */
    InputRecord emptied(InputRecord record) {
        Map<String, byte[]> listings = new HashMap<>();
        for (TopicDecoder decoder : decoders) {
            if (decoder.table().inputsOf(record.topic()).stream()
                    .anyMatch(input -> !input.scope().isEmpty())) {
                decoder.decode(record)
                        .changes()
                        .forEach(keyed -> listings.put(
                                InputRecord.listedHeader(
                                        decoder.table().name(), keyed.place().input()),
                                keyed.key().json().getBytes(UTF_8)));
            }
        }
        return marked(Scrubbing.emptied(record, listings), true);
    }

    private InputRecord scrub(InputRecord record, Verdict verdict, Set<PurgeLedger.Held> held) {
        Scrubbing scrubbing = new Scrubbing(record, new Essence(decoders, record, verdict));
        Outline value = outliner.ofValue(record);
        List<Part> free = new ArrayList<>();
        for (Element element : verdict.erased()) {
            List<Element> holders = holders(record, verdict, element);
            if (holders.isEmpty()) {
                free.add(element.part());
            }
            holders.stream()
                    .filter(holder -> !sharesItsValues(record, holder, element))
                    .forEach(holder -> held.add(heldBy(element, holder.table())));
        }
        if (value == null) {
            if (!free.isEmpty()) {
                emptyAsFarAsItGoes(scrubbing, record, List.of(), null);
            }
            return scrubbing.record();
        }
        List<Piece> messages = value.messages();
        Set<Piece> doomed = Outline.noPieces();
        for (Part part : free) {
            Piece piece = pieceOf(value, messages.get(part.message()), part, free, verdict);
            if (piece != null) {
                doomed.add(piece);
            } else {
                verdict.erased().stream()
                        .filter(each -> each.part().equals(part))
                        .forEach(each -> held.add(heldBy(each, each.table())));
            }
        }
        List<Piece> inOrder =
                doomed.stream().sorted(Comparator.comparingInt(Piece::start)).toList();
        if (!doomed.isEmpty()
                && messages.stream().allMatch(message -> doomed.contains(message) || value.isBlank(message))) {
            emptyAsFarAsItGoes(scrubbing, record, inOrder, value);
            return scrubbing.record();
        }
        inOrder.forEach(piece -> scrubbing.blank(value, piece));
        for (Element element : verdict.elements()) {
            Piece before = messages.get(element.part().message()).unwrapped().member(BEFORE);
            if (before != null
                    && !before.parts().isEmpty()
                    && !element.erasure().equals(Erasure.NONE)
                    && !isHeld(element, held)) {
                scrubbing.blank(value, before);
            }
        }
        return scrubbing.record();
    }

    private void emptyAsFarAsItGoes(
            Scrubbing scrubbing, InputRecord record, List<Piece> messages, @Nullable Outline value) {
        if (!scrubbing.empty()) {
            messages.forEach(message -> scrubbing.blank(Objects.requireNonNull(value), message));
            scrubbing.dropKeyAndHeaders(outliner.ofKey(record));
        }
    }

    /** What still counts in an erased element. A delete of another key in the same table needs none of its values. */
    private List<Element> holders(InputRecord record, Verdict verdict, Element erasedOne) {
        return verdict.counting(erasedOne.part()).stream()
                .filter(other -> !other.table().equals(erasedOne.table())
                        || !patches(record, other).isEmpty())
                .toList();
    }

    /** Whether the values are another key's just as well, as in an event that Salesforce sends for several ids. */
    private boolean sharesItsValues(InputRecord record, Element holder, Element erasedOne) {
        return holder.table().equals(erasedOne.table())
                && patches(record, holder).containsAll(patches(record, erasedOne));
    }

    private List<Patch> patches(InputRecord record, Element element) {
        return decoders.stream()
                .filter(decoder -> decoder.table().name().equals(element.table()))
                .flatMap(decoder -> decoder.decode(record).changes().stream())
                .filter(keyed ->
                        keyed.key().equals(element.key()) && keyed.place().equals(element.place()))
                .filter(keyed -> keyed.change().holdsRow())
                .map(keyed -> keyed.change().patch())
                .toList();
    }

    /** The whole message, unless it has rows that stay. Null if those lie in one text with the erased row. */
    private static @Nullable Piece pieceOf(Outline value, Piece message, Part part, List<Part> free, Verdict verdict) {
        Piece member = part.member() == null ? null : message.unwrapped().member(part.member());
        if (member == null || member.shape() != Outline.Shape.ARRAY) {
            boolean alone = verdict.elements().stream()
                    .map(Element::part)
                    .allMatch(
                            other -> other.message() != part.message() || other.overlaps(part) || free.contains(other));
            return alone ? message : null;
        }
        List<Piece> rows = member.parts();
        boolean allGo = IntStream.range(0, rows.size())
                .allMatch(row ->
                        value.isBlank(rows.get(row)) || free.contains(new Part(part.message(), part.member(), row)));
        return allGo ? message : rows.get(part.row());
    }

    /** A rejection has the bytes of its element, or that element as JSON if the record is Avro. */
    private Predicate<byte[]> keepsRejection(InputRecord left, Verdict verdict) {
        Set<LogPlace> erasedPlaces =
                verdict.erased().stream().map(Element::place).collect(Collectors.toSet());
        List<byte[]> others = new ArrayList<>();
        List<byte[]> ofErased = new ArrayList<>();
        for (TopicDecoder decoder : decoders) {
            for (Rejection rejection : decoder.decode(left).rejections()) {
                (erasedPlaces.contains(rejection.place()) ? ofErased : others)
                        .add(ArrayUtils.nullToEmpty(rejection.value()));
            }
        }
        others.add(ArrayUtils.nullToEmpty(left.value()));
        return bytes ->
                erasedPlaces.isEmpty() || (bytes.length > 0 && !anyHolds(ofErased, bytes) && anyHolds(others, bytes));
    }

    private static boolean anyHolds(List<byte[]> wholes, byte[] part) {
        String text = new String(part, StandardCharsets.ISO_8859_1);
        return wholes.stream().anyMatch(whole -> new String(whole, StandardCharsets.ISO_8859_1).contains(text));
    }

    private static PurgeLedger.Held heldBy(Element erasedOne, String table) {
        return new PurgeLedger.Held(
                erasedOne.place().topic(), erasedOne.table(), erasedOne.key().json(), table);
    }

    private static boolean isHeld(Element element, Set<PurgeLedger.Held> held) {
        return held.stream()
                .anyMatch(each -> each.table().equals(element.table())
                        && each.key().equals(element.key().json()));
    }

    private static InputRecord marked(InputRecord record, boolean purged) {
        if (record.isPurged() == purged) {
            return record;
        }
        Map<String, byte[]> headers = new HashMap<>(record.headers());
        headers.compute(InputRecord.PURGED_HEADER, (name, old) -> purged ? new byte[0] : null);
        return record.with(record.key(), record.value(), headers);
    }
}
