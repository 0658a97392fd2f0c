package dev.retcon.input;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.Members;
import dev.retcon.engine.model.Patch;
import dev.retcon.engine.model.Rejection;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Damages sound records of every format at random. Whatever comes out must be a well-formed change or a clear "no". */
class MutatedRecordsTest {
    private static final int ROUNDS = 4_000;
    private static final ObjectMapper MAPPER = new ObjectMapper();
    private static final Pattern TOKEN = Pattern.compile("'[^']*'|[-\\w.]+|\\[[^\\[\\]{}]*]");
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\x00-\\x1f\\p{Cs}]");
    private static final String COLUMNS =
            "columns: {a: string, n: 'decimal(9,2)', d: date, s: timestamp, b: boolean, o: json, l: long}, ";

    private static final List<String> ODD_VALUES = List.of("""
            null true 0 -1 1.5 1e999 1e99999 -9223372036854775808 9223372036854775807 1e-999 253402300800 '' '.' '-' '1e'
            'x' '\\u0000' '\\ud800' '😀' [] {} [[]] [null] [{}] {'diff':1} {'a':{'a':null}} '0x' '0xFFFF' '1-0x01' '0-0x1'
            '99999-0x1' 'a.' '.a' '9999-12-31T24:00' '0001-01-01T00:00+18' '2025-13-01' 'valid_to' 'object.merge' 'd' 't'
            '__debezium_unavailable_value' 'UPDATE' 'DELETE' 'id' 'payload' 'schema' 'data' 'AQ==' 'ChangeEventHeader'
            {'schema':null,'payload':[null]} 'io.debezium.time.Time' 'io.debezium.time.ZonedTimestamp'""".split("\\s+"));

    private static final Map<String, String> INPUTS = Map.of(
            "json",
                    "time: t, until: e, rows: full, sequence: [q], delete_when: {b: false}, time_zone: Asia/Tokyo,"
                            + " time_unit: s, max_future: none, tombstones: delete, fields: {l: o.l, a: $key}, exclude: [o.x]",
            "salesforce", "object: Account, fields: {id: Id}",
            "hubspot", "object: contact, fields: {id: objectId}",
            "debezium", "only_when: {source.table: a}, fields: {l: before.id}");

    private static final Map<String, String> RECORDS =
            Map.of("json", """
            [{'id':1,'t':'2025-01-01T10:00:00.5+02:00','e':1760000000,'q':'7','n':12.5,'d':'2025-01-01','s':1,'b':true,
            'o':{'l':1,'x':[1,{'k':'é\\n'}]}},{'id':'b','t':1735718460}]""", "salesforce", """
            {'payload':{'ChangeEventHeader':{'entityName':'Account','recordIds':['001A','001B'],'changeType':'UPDATE',
            'commitTimestamp':1760000000000,'commitNumber':1,'sequenceNumber':1,'changedFields':['0x16','3-0x01'],
            'nulledFields':['0x02'],'diffFields':['a']},'n':null,'d':86400000,'Address':{'City':'Lyon','State':null},
            'a':'--- \\n+++ %s\\n@@'}}""".formatted("0".repeat(64)), "hubspot", """
            [{'objectId':1,'occurredAt':1760000000000,'subscriptionType':'contact.propertyChange','propertyName':'s',
            'propertyValue':'1760000000000'},{'occurredAt':1,'eventType':'object.merge','objectTypeId':'0-1',
            'primaryObjectId':1,'mergedObjectIds':[2,3],'newObjectId':4}]""", "debezium", """
            {'schema':{'type':'struct','fields':[{'field':'after','type':'struct','fields':[{'field':'n','parameters':
            {'scale':'2'},'name':'org.apache.kafka.connect.data.Decimal'},{'field':'d','name':'io.debezium.time.Date'},
            {'field':'s','name':'io.debezium.time.MicroTimestamp'},{'field':'o','type':'array','items':{'name':
            'io.debezium.data.VariableScaleDecimal'}}]}]},'payload':{'op':'u','before':{'id':1},'after':{'id':1,'n':'BOI=',
            'd':20000,'s':1,'o':[{'scale':1,'value':'AQ=='}]},'source':{'table':'a','ts_ms':1,'lsn':5}}}""");

    @ParameterizedTest
    @ValueSource(strings = {"json", "salesforce", "hubspot", "debezium"})
    void giveOnlyChangesOrClearRejections(String format) throws IOException {
        Random random = new Random(format.hashCode());
        for (String table : List.of("", COLUMNS, "time_type: date, ")) {
            Trial trial = new Trial(
                    table + "key: [id], inputs: [{topic: in, format: " + format + ", " + INPUTS.get(format) + "}]");
            trial.send("k", RECORDS.get(format));
            assertThat(trial.rejections).isEmpty();
            for (int round = 0; round < ROUNDS; round++) {
                byte[] key = random.nextInt(8) == 0 ? mutate("{'id':1}", random) : Trial.json("k");
                byte[] value = mutate(RECORDS.get(format), random);
                assertThat(trial.send(key, value, Map.of())).isNotEmpty();
            }
            assertThat(trial.changes.size()).isGreaterThan(ROUNDS / 10);
            for (Change change : trial.changes) {
                checkSpelling(change.patch());
            }
            assertThat(trial.rejections.size()).isGreaterThan(ROUNDS / 10);
            for (Rejection rejection : trial.rejections) {
                assertThat(rejection.message()).hasSizeBetween(20, 500).doesNotContainPattern(UNPRINTABLE);
            }
        }
    }

    private static byte[] mutate(String record, Random random) {
        String text = record;
        for (int edits = random.nextInt(3); edits >= 0; edits--) {
            List<MatchResult> tokens = TOKEN.matcher(text).results().toList();
            MatchResult token = tokens.get(random.nextInt(tokens.size()));
            String odd = ODD_VALUES.get(random.nextInt(ODD_VALUES.size()));
            // A name can only give way to another name, or the syntax would break nearly every time.
            boolean breaksSyntax = text.startsWith(":", token.end()) && !odd.startsWith("'");
            text = text.substring(0, token.start()) + (breaksSyntax ? "'other'" : odd) + text.substring(token.end());
        }
        byte[] bytes = Trial.json(text);
        if (random.nextInt(5) == 0) {
            bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(256);
        }
        return random.nextInt(20) == 0 ? Arrays.copyOf(bytes, random.nextInt(bytes.length)) : bytes;
    }

    private static void checkSpelling(Patch patch) throws IOException {
        for (int i = 0; i < patch.size(); i++) {
            if (i > 0) {
                assertThat(Members.NAME_ORDER.compare(patch.name(i - 1), patch.name(i)))
                        .isNegative();
            }
            if (patch.value(i) instanceof Patch inner) {
                checkSpelling(inner);
            } else if (patch.value(i) instanceof Literal literal) {
                assertThat(MAPPER.readTree(literal.json()).isNull()).isFalse();
            }
        }
    }
}
