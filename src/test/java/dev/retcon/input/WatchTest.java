package dev.retcon.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.engine.model.InputRecord;
import dev.retcon.input.watch.Observations;
import dev.retcon.input.watch.SentFields;
import dev.retcon.state.Documents;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The warnings about a source that does not fit its job file. */
class WatchTest {
    private static final String EXPORT_AND_FEED =
            "key: Id, columns: {%s}, inputs: [{topic: export, time: t, rows: full}, {topic: in, format: salesforce, object: Account}]";
    private static final String CREATE =
            "{'ChangeEventHeader':{'entityName':'Account','recordIds':['1'],'changeType':'CREATE','commitTimestamp':1738368000000,'commitNumber':1,'sequenceNumber':1},%s}";

    @Test
    void aNewFieldIsWarnedOfWithTheSilentColumnThatIsNamedMostLikeIt() {
        Trial trial =
                Trial.of("columns: {tier: string, customer_id: string, customer_type: string}", "exclude: [noise]");
        load(trial, "1", "{'id':1,'t':0,'tier':'a','customer_id':'b','customer_type':'c','old':1}");
        load(trial, "2", "{'id':1,'t':1,'old':2,'noise':1,'empty':null}");
        assertThat(trial.warnings()).isEmpty();

        load(trial, "2", "{'id':1,'t':2,'customer_tier':'gold'}");
        assertThat(trial.warnings())
                .singleElement()
                .asString()
                .contains("new field \"customer_tier\"", "`fields: {\"tier\": {from: [\"customer_tier\", \"tier\"]}}`")
                .doesNotContain("gold");

        load(trial, "3", "{'id':1,'t':3,'tier':'a','customer_id':'b','customer_type':'c'}");
        assertThat(trial.warnings())
                .singleElement()
                .asString()
                .contains("exclude")
                .doesNotContain("renamed");
    }

    @Test
    void whatWasSeenIsJudgedByTheJobFileOfToday() {
        Trial trial = Trial.of("columns: {a: string}", "");
        load(trial, "1", "{'id':1,'t':0,'a':'x','rare':1}");
        load(trial, "2", "{'id':1,'t':1,'b':'y'}");
        Observations seen = trial.observations();

        assertThat(warnings(seen, "columns: {a: string}", "")).hasSize(1);
        assertThat(warnings(seen, "columns: {a: string}", "exclude: [B]")).isEmpty();
        assertThat(warnings(seen, "columns: {a: string}", "fields: {a: {from: [b, a]}}"))
                .isEmpty();
        assertThat(warnings(seen, "columns: {a: string, b: string, rare: long}", ""))
                .isEmpty();
    }

    @Test
    void onlyObjectsThatSettingsPickFromAreLookedInto() {
        Trial trial =
                Trial.of("columns: {city: string, tags: json}", "fields: {city: address.city}, only_when: {kind: x}");
        load(
                trial,
                "1",
                "{'id':1,'t':0,'kind':'x','address':{'city':'Graz'},'tags':{'a':1},'seen_by':{'ann@example.com':1}}");
        load(trial, "2", "{'id':1,'t':1,'kind':'other','foreign':1}");
        load(
                trial,
                "2",
                "{'id':1,'t':1,'kind':'x','address':{'town':'Linz'},'tags':{'b':1},'seen_by':{'bo@example.com':1}}");

        assertThat(trial.warnings())
                .singleElement()
                .asString()
                .contains("`from: [\"address.town\", \"address.city\"]`");
        assertThat(new String(Documents.write(trial.observations()), UTF_8))
                .doesNotContain("example.com", "Graz", "Linz");
    }

    @Test
    void aFloodOfNamesIsBoundedAndHidesNoColumn() {
        Trial trial = Trial.of("columns: {late: string}", "");
        IntStream.range(0, 6_000).forEach(i -> load(trial, "1", "{'id':1,'t':0,'f" + i + "':1}"));
        assertThat(trial.warnings()).containsExactly("In the table t, no record has fed the column \"late\".");

        load(trial, "1", "{'id':1,'t':0,'late':'x','f0':1}");
        SentFields sent = trial.observations().fields().get(0);
        assertThat(trial.warnings()).isEmpty();
        assertThat(sent.fields()).hasSize(SentFields.MOST_UNNAMED + 3);
        assertThat(sent.fields().get("f0").count()).isEqualTo(2);
    }

    @Test
    void aColumnOrPathThatNothingFeedsGetsTheNearestName() {
        Trial trial = Trial.of("columns: {city: string, emial: string, fax: string}", "fields: {city: a.adress.city}");
        trial.send("{'id':1,'t':0,'a':{'address':{'city':'Graz'}},'email':'x','fax':null}");

        assertThat(trial.warnings())
                .satisfiesExactly(
                        path -> assertThat(path).contains("\"a.adress.city\"", "nearest name is \"a.address.city\""),
                        column -> assertThat(column).contains("\"emial\"", "nearest name is \"email\""));
    }

    @Test
    void aColumnIsNotMissedWhileAnInputThatMayFeedItHasSentNothing() {
        Trial trial = new Trial(
                "key: id, columns: {a: string, b: string}, inputs: [{topic: in, time: t}, {topic: more, time: t}]");
        trial.send("{'id':1,'t':0,'a':'x'}");
        assertThat(trial.warnings()).isEmpty();

        trial.sendTo("more", null, Trial.json("{'id':1,'t':0,'a':'x'}"), Map.of());
        assertThat(trial.warnings()).singleElement().asString().contains("\"b\"");
    }

    @Test
    void aTimeInBothRowAndEnvelopeIsWarnedOfUntilTheSettingSaysWhich() {
        String event = "{'id':'evt','created':1738368000,'data':{'object':{'id':'cus','created':1735689600}}}";
        Map.of("created", 1, "$envelope.created", 0, "created, exclude: [$envelope.created]", 0)
                .forEach((time, warnings) -> {
                    Trial trial = new Trial("key: id, inputs: {topic: in, row: data.object, time: " + time + "}");
                    assertThat(trial.send(event)).startsWith("PARTIAL");
                    assertThat(trial.warnings()).hasSize(warnings).allMatch(text -> text.contains("$envelope.created"));
                });
    }

    @Test
    void anExportAndItsFeedAreNotTakenForTwoSystems() {
        Trial trial =
                new Trial(EXPORT_AND_FEED.formatted("Tier: string, Fax: string, OwnerId: string, CreatedById: string"));
        trial.sendTo("export", null, Trial.json("{'Id':'2','t':'2025-01-01','Tier':'a','Fax':'5'}"), Map.of());
        trial.send(CREATE.formatted("'Tier':'b','OwnerId':'x','CreatedById':'x'"));
        assertThat(trial.warnings()).isEmpty();

        trial.sendTo("export", null, Trial.json("{'Id':'2','t':'2025-03-01','Tier':'a','Fax':'5'}"), Map.of());
        assertThat(trial.warnings())
                .singleElement()
                .asString()
                .contains("\"OwnerId\"", "include")
                .doesNotContain("source");
    }

    @Test
    void aFeedBesideAnotherSystemIsStillWarnedOf() {
        Trial trial = new Trial(EXPORT_AND_FEED.formatted("Tier: string, Plan: string"));
        trial.sendTo("export", null, Trial.json("{'Id':'1','t':'2025-01-01','Plan':'a'}"), Map.of());
        trial.send(CREATE.formatted("'Tier':'b'"));
        assertThat(trial.warnings()).singleElement().asString().contains("\"Plan\"", "source: NAME");
    }

    @Test
    void underPivotTheFieldsAreThoseThatRecordsName() {
        Trial trial = Trial.of(
                "columns: {tier: string, city: string}", "pivot: {name: Field, value: New}, fields: {city: Town}");
        load(trial, "1", "{'id':1,'t':0,'Field':'Tier','New':'a'}");
        load(trial, "1", "{'id':1,'t':0,'Field':'Town','New':'b'}");
        load(trial, "2", "{'id':1,'t':1,'Field':'Tier','New':'c','Old':'a'}");
        assertThat(trial.warnings()).isEmpty();

        load(trial, "2", "{'id':1,'t':2,'Field':'Level','New':'d'}");
        assertThat(trial.warnings()).singleElement().asString().contains("new field \"Level\"");
    }

    private static void load(Trial trial, String id, String record) {
        trial.send(null, Trial.json(record), Map.of(InputRecord.LOAD_HEADER, id.getBytes(UTF_8)));
    }

    private static List<String> warnings(Observations seen, String table, String input) {
        return seen.warnings(Trial.of(table, input).table, () -> Observations.NONE);
    }
}
