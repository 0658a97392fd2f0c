package dev.retcon.input.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.Table;
import dev.retcon.config.file.JobFile;
import dev.retcon.engine.model.Reason;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What reading a file gave: {@code LINE JSON} for a record, with single quotes, and {@code LINE REASON} for a fault. */
final class Reading implements FileRecords {
    static final List<Table> TABLES = JobFile.parse("""
                    name: j
                    tables:
                      t:
                        key: id
                        columns: {name: string, spend: decimal, visits: long, tags: json}
                        inputs: {topic: in, time: ts}
                    """, Path.of(""), Map.of()).tables();

    final List<String> results = new ArrayList<>();
    final List<String> messages = new ArrayList<>();

    /** Single quotes stand for double ones. */
    static Reading of(String text) {
        return of(text.replace('\'', '"').getBytes(UTF_8));
    }

    static Reading of(byte[] bytes) {
        return of(new ByteArrayInputStream(bytes), Map.of());
    }

    static Reading of(InputStream in, Map<String, String> set) {
        return of(in, set, UTF_8);
    }

    static Reading of(InputStream in, Map<String, String> set, Charset encoding) {
        Reading reading = new Reading();
        new RecordFiles(TABLES, "in", set, encoding, CsvOptions.NONE, false).read("data", in, reading);
        return reading;
    }

    @Override
    public void record(long line, byte[] json) {
        String text = json.length > 1000 ? json.length + " bytes" : new String(json, UTF_8);
        results.add(line + " " + text.replace('"', '\''));
    }

    @Override
    public void remark(String text) {
        messages.add(text);
    }

    @Override
    public void header(Optional<String> doubt) {}

    @Override
    public void bad(long line, Reason reason, String message, byte[] bytes) {
        results.add(line + " " + reason.label());
        messages.add(message);
    }
}
