package dev.retcon.sync.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DatabaseFaultTest {
    @ParameterizedTest
    @CsvSource({
        "25P03, idle_in_transaction_session_timeout, true",
        "25P04, transaction_timeout, false",
        "57014, statement_timeout, false"
    })
    void aTimeoutNamesTheSettingToLift(String state, String setting, boolean triedAgain) {
        DatabaseFault fault =
                new DatabaseFault(DatabaseUrl.parse("postgresql://localhost/crm"), new SQLException("ended", state));
        assertThat(fault.message()).contains("SET " + setting + " = 0");
        assertThat(fault.passes(true)).isEqualTo(triedAgain);
    }
}
