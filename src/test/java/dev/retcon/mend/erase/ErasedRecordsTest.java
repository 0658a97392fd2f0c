package dev.retcon.mend.erase;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.config.file.JobFile;
import dev.retcon.engine.model.Erasure;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Moment;
import dev.retcon.engine.model.TimeType;
import dev.retcon.engine.orders.Erase;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.job.settings.Mappings;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class ErasedRecordsTest {
    private static final Instant ERASED_AT = Instant.parse("2026-01-01T00:00:00Z");
    private static final Instant BEFORE = ERASED_AT.minusSeconds(60);
    private static final Instant AFTER = ERASED_AT.plusSeconds(60);
    private static final Erasure UP_TO_2025 = Erasure.upTo(moment(Instant.parse("2025-01-01T00:00:00Z")));
    private static final String PEOPLE = "people: {key: [id], inputs: [{topic: in, time: t}]}";

    @Test
    void tellsTheElementsOfOneRecordApart() {
        ErasedRecords records = erasing(PEOPLE, UP_TO_2025);

        assertThat(judge(records, "[{'id':1,'t':'2024-01-01'},{'id':2,'t':'2024-01-01'},{'id':1,'t':'2025-06-01'}]"))
                .containsExactly("people 1 0.0 ERASED", "people 2 1.0 COUNTS", "people 1 2.0 COUNTS");
        assertThat(judge(records, "{'id':2,'t':'2024-01-01'}")).isEmpty();
        assertThat(records.topics()).containsExactly("in");
    }

    @Test
    void namesTheTableThatStillCountsAnElement() {
        ErasedRecords records = erasing(PEOPLE + ", mails: {key: [mail], inputs: [{topic: in, time: t}]}", UP_TO_2025);

        Verdict verdict = records.judge(record("{'id':1,'mail':'a@b','t':'2024-01-01'}", BEFORE));

        assertThat(verdict.counting(verdict.erased().get(0).part()))
                .extracting(Element::table)
                .containsExactly("mails");
    }

    @Test
    void rowsOfOneMessageAreApartAndTheMessageHoldsThemAll() {
        ErasedRecords records =
                erasing("people: {key: [id], inputs: [{topic: in, time: $envelope.t, row: rows}]}", UP_TO_2025);

        Verdict verdict = records.judge(
                record("[{'t':'2024-01-01','rows':[{'id':3}]},{'t':'2024-01-01','rows':[{'id':2},{'id':1}]}]", BEFORE));

        assertThat(verdict.erased()).extracting(Element::part).containsExactly(new Part(1, "rows", 1));
        assertThat(verdict.erases(new Part(1, null, 0))).isTrue();
        assertThat(verdict.erases(new Part(1, "rows", 0))).isFalse();
        assertThat(verdict.erases(new Part(0, null, 0))).isFalse();
    }

    @Test
    void theEventsOfAJournalAreApart() {
        ErasedRecords records = erasing(
                "people: {key: [objectId], inputs: [{topic: in, format: hubspot, object: contact}]}", UP_TO_2025);
        String event = "{'action':'CREATE','objectTypeId':'0-1','occurredAt':'2024-01-01','objectId':";

        Verdict verdict = records.judge(record("{'journalEvents':[" + event + "2}," + event + "1}]}", BEFORE));

        assertThat(verdict.erased()).extracting(Element::part).containsExactly(new Part(0, "journalEvents", 1));
    }

    @Test
    void aPivotsRecordIsErasedEvenIfItWasRejected() {
        ErasedRecords records = erasing(
                "people: {key: [id], columns: {age: long}, inputs: [{topic: in, time: t, pivot: {name: f, value: v}}]}",
                UP_TO_2025);

        assertThat(
                        judge(
                                records,
                                "[{'id':1,'t':'2024-01-01','f':'age','v':3},{'id':1,'t':'2024-01-01','f':'age','v':'x'},{'id':1,'t':'2024-01-01'}]"))
                .containsExactly("people 1 0.0 ERASED", "people 1 1.0 ERASED", "people 1 2.0 ERASED");
    }

    @Test
    void aRejectedElementGoesByItsTimeOrElseByItsArrival() {
        ErasedRecords records =
                erasing("people: {key: [id], columns: {age: long}, inputs: [{topic: in, time: t}]}", UP_TO_2025);

        assertThat(fates(records, "{'id':1,'age':'x','t':'2024-01-01'}", AFTER)).containsExactly(Element.Fate.ERASED);
        assertThat(fates(records, "{'id':1,'age':'x','t':'2025-06-01'}", BEFORE))
                .containsExactly(Element.Fate.UNUSED);
        assertThat(fates(records, "{'id':1,'t':'2099-01-01'}", BEFORE)).containsExactly(Element.Fate.ERASED);
        assertThat(fates(records, "{'id':1,'t':'soon'}", BEFORE)).containsExactly(Element.Fate.ERASED);
        assertThat(fates(records, "{'id':1,'t':'soon'}", AFTER)).containsExactly(Element.Fate.UNUSED);
    }

    @Test
    void aSkippedElementIsErasedUnlessItIsOfAnotherKind() {
        ErasedRecords records = erasing(
                "people: {key: [id], inputs: [{topic: in, time: t, only_when: {kind: person}}]},"
                        + " orders: {key: [id], inputs: [{topic: in, time: t, only_when: {kind: order}}]}",
                UP_TO_2025);

        assertThat(judge(records, "{'id':1,'kind':'lead','t':'2024-01-01'}")).containsExactly("people 1 0.0 ERASED");
        assertThat(judge(records, "{'id':1,'kind':'order','t':'2024-01-01'}")).containsExactly("orders 1 0.0 COUNTS");
    }

    @Test
    void anEraseTakesWhatItFoundWaitingAndItsOwnRecordIsToldApart() {
        ErasedRecords records = erasing(
                "people: {key: [id], inputs: [{topic: in, time: t, future: wait, erase_when: {op: forget}}]}",
                UP_TO_2025);

        assertThat(fates(records, "{'id':1,'op':'forget','t':'2025-01-01'}", BEFORE))
                .containsExactly(Element.Fate.ERASES);
        assertThat(fates(records, "{'id':1,'t':'2026-03-01'}", BEFORE)).containsExactly(Element.Fate.ERASED);
        assertThat(fates(records, "{'id':1,'t':'2026-03-01'}", AFTER)).containsExactly(Element.Fate.COUNTS);
    }

    private static ErasedRecords erasing(String tables, Erasure erasure) {
        Job job = JobFile.parse("{name: trial, tables: {" + tables + "}}", Path.of("."), Map.of());
        Erase erase = Erase.of("e", ERASED_AT.toEpochMilli(), "people", List.of(new Key("[\"1\"]")), erasure)
                .get(0);
        return new ErasedRecords(
                job.tables().stream().collect(Collectors.toMap(Table::name, Mappings::of)),
                new OrderHistory(List.of(new OrderHistory.Entry(0, erase)), List.of()));
    }

    private static List<String> judge(ErasedRecords records, String value) {
        return records.judge(record(value, BEFORE)).elements().stream()
                .map(each -> each.table() + " " + each.key().values().get(0).text() + " "
                        + each.part().message() + "." + each.part().row() + " " + each.fate())
                .toList();
    }

    private static List<Element.Fate> fates(ErasedRecords records, String value, Instant arrival) {
        return records.judge(record(value, arrival)).elements().stream()
                .map(Element::fate)
                .toList();
    }

    private static InputRecord record(String value, Instant arrival) {
        return new InputRecord(
                "in",
                0,
                arrival.getEpochSecond(),
                arrival.toEpochMilli(),
                null,
                value.replace('\'', '"').getBytes(UTF_8),
                Map.of());
    }

    private static Moment moment(Instant instant) {
        return Moment.of(instant, TimeType.TIMESTAMP, ZoneOffset.UTC);
    }
}
