package dev.retcon.input;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Events in Avro's JSON encoding. */
class TypeTagsTest {
    private final Trial shop = new Trial("key: id, inputs: {topic: in, format: debezium}");
    private final Trial accounts = new Trial("key: Id, inputs: {topic: in, format: salesforce, object: Account}");

    @Test
    void salesforcesFieldsAndCompoundsLoseTheirTags() {
        String event = """
            {'ChangeEventHeader':{'entityName':'Account','recordIds':['a'],'changeType':'UPDATE','commitTimestamp':1,
              'changedFields':['0x16','3-0x02'],'nulledFields':['0x04']},
             'Site':{'string':'HQ'},'Fax':null,
             'BillingAddress':{'%s':{'Street':null,'City':{'string':'Lyon'}}},'Rank':{'double':1.5}}""";
        String expected = "PARTIAL ['a'] {BillingCity='Lyon' Fax=CLEAR Rank=1.5 Site='HQ'}";
        assertThat(accounts.send(event.formatted("com.sforce.eventbus.Address")))
                .isEqualTo(expected);
        assertThat(accounts.send(event.formatted("Address"))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        {'string':'x'}                             | 'x'
        {'bytes':'\\u0000\\u00ff'}                 | 'AP8='
        {'array':[{'int':1},null]}                 | [1,null]
        {'map':{'string':{'string':'x'}}}          | {string='x'}
        {'a.b':{'string':'x'}}                     | {a.b='x'}
        {'io.debezium.Point':{'x':1,'y':{'int':2}}} | {x=1 y=2}
        {'string':'__debezium_unavailable_value'}  | KEEP
        """)
    void debeziumsColumnsLoseTheirTags(String value, String expected) {
        for (String type : List.of("shop.public.customer.Value", "Value")) {
            assertThat(shop.send("{'op':'u','before':null,'after':{'%s':{'id':1,'v':%s}},'source':{'ts_ms':{'long':5}}}"
                            .formatted(type, value)))
                    .isEqualTo("FULL ['1'] {v=" + expected + "}");
        }
    }

    @Test
    void aDeleteIsReadAndAPlainEventKeepsItsObjects() {
        assertThat(shop.send("{'op':'d','before':{'s.Value':{'id':{'int':1}}},'after':null,'source':{'ts_ms':5}}"))
                .startsWith("DELETE ['1']");
        assertThat(shop.send("{'op':'c','after':{'id':1,'v':{'string':'x'}},'source':{'ts_ms':5}}"))
                .isEqualTo("FULL ['1'] {v={string='x'}}");
    }

    @Test
    void aCompoundWithOnePartIsNoTag() {
        assertThat(accounts.send("""
                    {'ChangeEventHeader':{'entityName':'Account','recordIds':['a'],'changeType':'CREATE',
                      'commitTimestamp':1},'BillingAddress':{'City':{'string':'Lyon'}},'Site':{'string':'HQ'}}""")).isEqualTo("FULL ['a'] {BillingCity='Lyon' Site='HQ'}");
    }
}
