package dev.retcon.input;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.engine.model.Ordinal;
import dev.retcon.engine.model.Position;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The order of positions in a database's log, also against those that 0.2.0 stored. */
class LogPositionsTest {
    private final Trial debezium = new Trial("key: [id], inputs: [{topic: in, format: debezium}]");
    private final Trial plain = Trial.numbered("sequence: at");

    @ParameterizedTest
    @CsvSource(textBlock = """
            mysql-bin.999999,        mysql-bin.1000000
            mysql-bin.9999999,       mysql-bin.10000000
            mysql-bin.000042:9,      mysql-bin.000042:10
            mysql-bin.000042:999,    mysql-bin.000042:1000
            mysql-bin.000042:1000,   mysql-bin.000043:4
            binlog.999999:98100,     binlog.1000000:235
            binlog.000001:154:9,     binlog.000001:154:10
            binlog.000001:0999,      binlog.000001:1000
            0000abcd:0000010a:0005,  0000abcd:10000000:0001
            2025-01-01T10:00:00.25Z, 2025-01-01T10:00:00.5Z
            20250101T100000.2500000, 20250101T100000.500000
            """)
    void textSortsByItsNumbersOnlyWhereItNamesALogFile(String earlier, String later) {
        Position second = at(later);

        assertThat(at(earlier)).isLessThan(second);
        assertThat(stored(second, new Ordinal.Text(earlier))).isLessThan(second);
    }

    @Test
    void theUsualFileNameKeepsItsPlaceAmongStoredOnes() {
        assertThat(at("mysql-bin.123456").sequence()).containsExactly(new Ordinal.Text("mysql-bin.123456"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'file':'bin.000001','pos':4,'row':2 | 'file':'bin.000001','pos':4,'row':0
            'commit_lsn':'0a','change_lsn':'12' | 'commit_lsn':'0a','change_lsn':'10'
            """)
    void theOffsetOrdersATransaction(String first, String second) {
        assertThat(event("u", first)).isLessThan(event("u", second));
    }

    @Test
    void aSnapshotsRowComesFirstInSqlServer() {
        assertThat(event("u", "'commit_lsn':'0a','change_lsn':'01'")).isGreaterThan(event("r", "'commit_lsn':'0a'"));
    }

    @Test
    void aTransactionGoesOnAfterWhatAnEarlierReleaseStoredOfIt() {
        Ordinal file = new Ordinal.Text("bin.000001");
        Position mySql = event("u", "'file':'bin.000001','pos':4,'row':0");
        Position sqlServer = event("u", "'commit_lsn':'0a','change_lsn':'01','event_serial_no':1");

        assertThat(mySql)
                .isGreaterThan(stored(mySql, file, number(4), number(7)))
                .isLessThan(stored(mySql, file, number(5), number(0)));
        assertThat(sqlServer)
                .isGreaterThan(stored(sqlServer, new Ordinal.Text("0a"), new Ordinal.Text("ff"), number(2)))
                .isLessThan(stored(sqlServer, new Ordinal.Text("0b"), new Ordinal.Text("00"), number(1)));
    }

    private Position at(String position) {
        plain.send("{'id':1,'t':1,'at':'" + position + "'}");
        return plain.position();
    }

    private Position event(String op, String source) {
        debezium.send("{'op':'%s','after':{'id':1},'source':{'ts_ms':1,%s}}".formatted(op, source));
        return debezium.position();
    }

    private static Position stored(Position beside, Ordinal... sequence) {
        return new Position(beside.time(), beside.nanos(), List.of(sequence), beside.place());
    }

    private static Ordinal number(int value) {
        return new Ordinal.Numeric(BigDecimal.valueOf(value));
    }
}
