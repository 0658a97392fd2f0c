package dev.retcon.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.config.Output;
import dev.retcon.config.Table;
import dev.retcon.config.file.JobFile;
import dev.retcon.output.Cells;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ErasedValuesTest {
    @Test
    void theRecordsBeforeAnEraseKeepNoMoreThanTheJobsOwnDeletes() {
        Table table = JobFile.parse("""
                name: j
                tables:
                  t:
                    key: [id]
                    add_columns: [_changed, _end_reason, _merged_into]
                    names: {valid_to: ended}
                    inputs: [{topic: in, time: ts}]
                """, Path.of(""), Map.of()).table("t");
        Output output = Listings.output(table, Output.Rows.HISTORY, Output.Style.RETRACT)
                .orElseThrow();
        List<Cells> log = List.of(
                cells(
                        "{'id':'a','illness':'flu','valid_from':1,'ended':2,'_changed':['illness'],'_end_reason':'merged','_merged_into':'b','_action':'INSERT'}"),
                cells("{'id':'a','valid_from':1,'ended':2,'_action':'DELETE'}"),
                cells("{'id':'a','valid_to':3,'_action':'ERASE'}"));

        assertThat(new ErasedValues(table, true).inLog(log, output, true).get(0))
                .isEqualTo(cells("{'id':'a','valid_from':1,'ended':2,'_action':'INSERT'}"));
    }

    private static Cells cells(String json) {
        return Cells.parse(json.replace('\'', '"').getBytes(UTF_8));
    }
}
