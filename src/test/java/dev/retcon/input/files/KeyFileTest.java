package dev.retcon.input.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retcon.config.file.JobFile;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Refusal;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A slash stands for a line break. */
class KeyFileTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "a,1/b,2",
                "\uFEFFOrg,ID/a,1//\"b\",2,,/",
                "id,name,org/1,Ana,a/2,Bo,b",
                "a\u00A0, 1/b,2/a,1",
                "org;id/a;1/b;2",
                "org,id/a,1/org,id/b,2",
                "org,id,x,y/a,1,Org,ID/b,2,ID,Org"
            })
    void howeverItIsSaved(String text) {
        assertThat(read(text)).map(Key::json).containsExactly("[\"a\",\"1\"]", "[\"b\",\"2\"]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a;1              | commas between cells
            a,1;Ana          | semicolon
            ,1               | each line needs just org,id
            a,1.23457E+14    | rounded
            To,erase/org,id  | not the first line
            org,id,n/a,1,"x/b,2,y | Line 2 of keys.csv: a quote that opens a cell is not closed
            org,id/a,1/id,org/2,b | not the first line
            org,id           | has no keys
            org,id,ID/a,1,2  | each of id, ID could hold the key
            n,org,id/x,y,a,1 | more cells than the header
            """)
    void aLineThatMayBeMisreadIsRefused(String text, String message) {
        assertThatThrownBy(() -> read(text)).isInstanceOf(Refusal.class).hasMessageContaining(message);
    }

    private static Set<Key> read(String text) {
        String job = "name: j\ntables: {t: {key: [org, id], inputs: [{topic: in, time: ts}]}}";
        KeyFile file = new KeyFile(JobFile.parse(job, Path.of("."), Map.of()).table("t"));
        file.read(new OpenFile(
                "keys.csv",
                "keys.csv",
                new ByteArrayInputStream(text.replace("/", "\r\n").getBytes(UTF_8))));
        return file.keys();
    }
}
